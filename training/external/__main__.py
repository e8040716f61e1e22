"""Download, convert and check the corpora that recipes name: python -m training.external RECIPE…

They go to the folder in PIIGATE_EXTERNAL. One that is there already is only checked.
"""

import hashlib
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from piigate.training.recipe import read_recipe
from training.external.converters import CONVERTERS

ORIGINS = Path(__file__).with_name("origins.toml")


def checksum(path: Path) -> str:
    """Of a file, or of a folder's files in order of name."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*"), key=Path.as_posix) if path.is_dir() else [path]:
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.hexdigest()


def checked_out(repository: str, commit: str, paths: list[str], scratch: Path) -> list[Path]:
    folder = scratch / commit
    git = ["git", "-C", str(folder), "-c", "core.autocrlf=false"]
    folder.mkdir()
    subprocess.run([*git, "init", "--quiet"], check=True)
    url = f"https://github.com/{repository}"
    subprocess.run([*git, "fetch", "--quiet", "--depth=1", url, commit], check=True)
    subprocess.run([*git, "checkout", "--quiet", commit, "--", *paths], check=True)
    return [folder / path for path in paths]


def prepare(name: str, origins: list[dict], target: Path) -> None:
    """The corpus appears whole or not at all."""
    with TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        scratch = Path(folder)
        paths = [path for origin in origins for path in checked_out(**origin, scratch=scratch)]
        result = paths[0]
        if name in CONVERTERS:
            result = scratch / name
            records = CONVERTERS[name](*paths)
            lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
            result.write_bytes("".join(lines).encode())
        result.rename(target)


def main(*recipes: str) -> None:
    if not recipes or not os.environ.get("PIIGATE_EXTERNAL"):
        sys.exit(__doc__)
    folder = Path(os.environ["PIIGATE_EXTERNAL"])
    folder.mkdir(parents=True, exist_ok=True)
    known = tomllib.loads(ORIGINS.read_text("utf-8"))
    sources = (source for recipe in recipes for source in read_recipe(Path(recipe)).sources)
    for name in sorted({source.external for source in sources if source.external}):
        if not (folder / name).exists():
            prepare(name, known[name]["origins"], folder / name)
        if checksum(folder / name) != known[name]["sha256"]:
            sys.exit(f"{folder / name} is not the corpus that {ORIGINS.name} pins. Move it away.")
        print(f"{name}: ready")


if __name__ == "__main__":
    main(*sys.argv[1:])
