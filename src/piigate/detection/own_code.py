"""The code of the repository around a detector file: making it importable, and listing it."""

import ast
import importlib
import sys
import sysconfig
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

INSTALLED = {"site-packages", "dist-packages"}


def repository_of(folder: Path) -> Path | None:
    """The top of the git repository that holds an absolute path."""
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


def import_roots(detector: Path) -> list[Path]:
    """The project's folder and those above it in its repository, each followed by its `src/`.

    `detectors/` is not among them: its `ginza.py` would hide the library of that name.
    """
    project = detector.parents[1] if detector.parent.name == "detectors" else detector.parent
    top = repository_of(project) or project
    folders = [folder for folder in (project, *project.parents) if folder.is_relative_to(top)]
    return [root for folder in folders for root in (folder, folder / "src") if root.is_dir()]


def make_importable(roots: Sequence[Path]) -> None:
    """After the standard library, and before an installed copy of the same code."""
    entries = [str(root) for root in roots]
    others = [entry for entry in sys.path if entry not in entries]
    last_standard = max((i for i, e in enumerate(others) if _is_standard(Path(e))), default=-1)
    others[last_standard + 1 : last_standard + 1] = entries
    sys.path[:] = others
    importlib.invalidate_caches()


def imported_modules(detector: Path, roots: Sequence[Path]) -> dict[str, Path]:
    """The repository's modules that the file imports, directly or not, by their dotted names.

    The source is read, not run, so an import inside a function counts before it is executed.
    """
    top = min(roots, key=lambda root: len(root.parts))
    on_path = [Path(entry) for entry in sys.path]  # such as a package installed with `pip -e`
    inside = [p for p in on_path if p.is_relative_to(top) and not INSTALLED & set(p.parts)]
    folders = list(dict.fromkeys([*roots, *inside]))
    modules: dict[str, Path] = {}
    waiting = [(detector, "")]
    while waiting:
        for name in imports(*waiting.pop()):
            if name not in modules and (file := _source_of(name, folders)):
                modules[name] = file
                package = name if file.name == "__init__.py" else name.rpartition(".")[0]
                waiting.append((file, package))
    return modules


def forget(names: Collection[str]) -> None:
    """Have these modules, and the packages that hold them, imported afresh."""
    for name in names:
        for part in _with_packages(name):
            sys.modules.pop(part, None)


def remove_stale_bytecode(source: Path) -> None:
    """Python overlooks an edit that keeps a file's size and falls within the same second."""
    bytecode = Path(cache_from_source(str(source)))
    with suppress(OSError):
        if source.stat().st_mtime_ns >= bytecode.stat().st_mtime_ns:
            bytecode.unlink()


def _is_standard(folder: Path) -> bool:
    standard = folder.is_relative_to(sysconfig.get_path("stdlib")) or folder.name == "DLLs"
    return standard and not INSTALLED & set(folder.parts)


def imports(file: Path, package: str = "") -> Iterator[str]:
    """Every name in the file's imports that could be a module."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # importing it will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _with_packages(alias.name)
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")
            base = parents[: len(parents) + 1 - node.level] if node.level else []
            for alias in node.names:
                parts = filter(None, [*base, node.module, alias.name])
                yield from _with_packages(".".join(parts))


def _with_packages(name: str) -> list[str]:
    """`a.b.c` gives `a`, `a.b` and `a.b.c`."""
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(1, len(parts) + 1)]


def _source_of(name: str, folders: Sequence[Path]) -> Path | None:
    parts = name.split(".")
    if parts[0] == "piigate" or parts[0] in sys.stdlib_module_names:
        return None
    for folder in folders:
        place = folder.joinpath(*parts)
        for file in (place / "__init__.py", place.with_name(f"{place.name}.py")):
            # By listing: where case is ignored, the class `Rules` would pass for `rules.py`.
            if file.is_file() and file.name in (other.name for other in file.parent.iterdir()):
                return file
    return None
