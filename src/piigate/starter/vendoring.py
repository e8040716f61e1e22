"""The files that `init` hands to a new project, among them piigate itself."""

import base64
import csv
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from piigate.files import atomic_write

PACKAGE = Path(__file__).resolve().parents[1]
# The build copies these from the repository's top level into the wheel (see pyproject.toml).
WORKFLOW = ".github/workflows/gates.yml"
SETTINGS_FILES = ("pytest.ini", ".gitattributes", WORKFLOW)  # not copied as they are
PROJECT_FILES = (
    "gates/test_*.py",
    "detectors/compact.py",
    "detectors/careful.py",
    "detectors/b[01].py",
    "detectors/opf_upstream.py",
    *(f"detectors/{peer}.py" for peer in ("ginza", "presidio", "union", "gliner", "huggingface")),
)
CORPUS = "training/corpus/train/*.txt"  # shipped for further training, but in no new project
WHEEL = "Wheel-Version: 1.0\nGenerator: piigate\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def shipped_path(relative: str) -> Path:
    """A top-level path of the repository: in the wheel, or in an editable install's checkout."""
    root = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
    return root / relative


def shipped_files(*patterns: str) -> dict[str, Path]:
    """By their paths in the repository."""
    root = shipped_path("")
    files = (file for pattern in patterns for file in sorted(root.glob(pattern)))
    return {file.relative_to(root).as_posix(): file for file in files}


def write_wheel(folder: Path) -> Path:
    """Pack the running piigate, so that CI judges with this very version and needs no index."""
    installed = distribution("piigate")
    stem = f"piigate-{installed.version}"
    files = {
        f"piigate/{file.relative_to(PACKAGE).as_posix()}": file
        for file in sorted(PACKAGE.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    files |= {
        f"piigate/template/{path}": file
        for path, file in shipped_files(*SETTINGS_FILES, *PROJECT_FILES, CORPUS).items()
    }
    for file in installed.files or ():
        in_metadata = file.parts[0] == f"{stem}.dist-info"
        if in_metadata and file.parts[1] in ("METADATA", "entry_points.txt", "licenses"):
            files[file.as_posix()] = Path(file.locate())
    contents = {name: file.read_bytes() for name, file in files.items()}
    contents[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    contents[f"{stem}.dist-info/RECORD"] = _record(contents, f"{stem}.dist-info/RECORD")
    path = folder / f"{stem}-py3-none-any.whl"
    with atomic_write(path) as output, zipfile.ZipFile(output, "w") as wheel:
        for name, data in contents.items():
            wheel.writestr(name, data, zipfile.ZIP_DEFLATED, 1)
    return path


def _record(contents: dict[str, bytes], own_name: str) -> bytes:
    record = io.StringIO()
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        csv.writer(record).writerow([name, f"sha256={digest}", len(data)])
    csv.writer(record).writerow([own_name, "", ""])
    return record.getvalue().encode()
