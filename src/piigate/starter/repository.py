"""Fitting a new project into the git repository around it."""

import json
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from piigate.detection.own_code import repository_of
from piigate.files import atomic_write
from piigate.starter.vendoring import WORKFLOW, shipped_path


def workflow(root: Path) -> tuple[Path, str]:
    """Its place and text. GitHub looks for workflows only at the top of a repository."""
    text = shipped_path(WORKFLOW).read_text(encoding="utf-8")
    top = repository_of(root) or root
    path = top / WORKFLOW
    if top != root:
        folder = root.relative_to(top).as_posix()
        name = "gates-" + re.sub(r"[^\w-]+", "-", folder)
        quoted = json.dumps(folder, ensure_ascii=False)
        defaults = f"defaults:\n  run:\n    working-directory: {quoted}\n\n"
        text = text.replace("name: gates\n", f"name: {name}\n").replace("jobs:", f"{defaults}jobs:")
        path = path.with_stem(name)
    return (path.with_stem(f"piigate-{path.stem}") if path.exists() else path), text


def add_lines(path: Path, lines: Iterable[str]) -> None:
    """Append those that the file lacks, and leave its own bytes as they are."""
    before = path.read_bytes() if path.exists() else b""
    ending = b"\r\n" if b"\r\n" in before else b"\n"
    missing = [line for line in map(str.encode, lines) if line not in before.splitlines()]
    if missing:
        with atomic_write(path) as file:
            file.write(before if not before or before.endswith(b"\n") else before + ending)
            file.writelines(line + ending for line in missing)


def ignored_by_git(root: Path, paths: Iterable[str]) -> list[str]:
    """Those that a rule such as `vendor/` or `*.jsonl` would keep from CI."""
    if repository_of(root):
        with suppress(OSError):  # git is not installed
            run = subprocess.run(
                ["git", "check-ignore", "-z", "--stdin"],
                input="\0".join(paths).encode(),
                cwd=root,
                capture_output=True,
                check=False,
            )
            return [path for path in run.stdout.decode().split("\0") if path]
    return []
