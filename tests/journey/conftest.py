"""piigate, installed outside the checkout on a machine that behaves like Japanese Windows.

By default the working tree's wheel borrows this environment's libraries, which needs no index.
With JOURNEY_PYTHON, that interpreter builds a folder of wheels from the last commit's git URL, and
installs from it alone.
"""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stranger import REPOSITORY, Stranger

CHARMAP = Path("/usr/share/i18n/charmaps/WINDOWS-31J.gz")
PYTHON = os.environ.get("JOURNEY_PYTHON")


def call(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@pytest.fixture(scope="session")
def locale(tmp_path_factory):
    """glibc's cp932, under the name that Python knows."""
    if not CHARMAP.exists():
        pytest.skip("needs glibc's locale sources (Debian: locales)")
    folder = tmp_path_factory.mktemp("locale")
    charmap = gzip.decompress(CHARMAP.read_bytes())
    (folder / "CP932").write_bytes(charmap.replace(b"name> WINDOWS-31J", b"name> CP932"))
    call("localedef", "-f", folder / "CP932", "-i", "ja_JP", folder / "ja_JP.CP932")
    return {"LOCPATH": str(folder), "LC_ALL": "ja_JP.CP932", "PYTHONUTF8": "0"}


@pytest.fixture(scope="session")
def machine(locale, tmp_path_factory):
    """Its environment variables, once piigate is installed."""
    home = tmp_path_factory.mktemp("home")
    python, wheels = home / "venv/bin/python", home / "wheels"
    pip = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
    call(PYTHON or sys.executable, "-m", "venv", "--without-pip", home / "venv")
    [packages] = home.glob("venv/lib/python3.*/site-packages")
    shutil.copy(Path(__file__).with_name("windows_rules.py"), packages)
    (packages / "windows_rules.pth").write_text("import windows_rules\n", "utf-8")
    unwanted = ("PYTHON", "PYTEST_", "PIIGATE_", "PIP_", "GIT_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)} | {
        "PATH": f"{python.parent}{os.pathsep}{os.defpath}",
        "JOURNEY_BREACHES": str(home / "breaches.txt"),
        "PYTHONWARNDEFAULTENCODING": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }
    install = [*pip, "install", "--no-compile", "--no-index", "--find-links", wheels]
    if PYTHON:
        call(python, "-m", "ensurepip")
        call(python, *pip, "wheel", "--wheel-dir", wheels, f"git+{REPOSITORY.as_uri()}")
        subprocess.run([python, *install, *wheels.glob("piigate-*")], env=environment, check=True)
    else:
        from hatchling.builders.wheel import WheelBuilder

        [wheel] = WheelBuilder(str(REPOSITORY)).build(directory=str(wheels), versions=["standard"])
        call(sys.executable, *pip, "--python", python, *install[len(pip) :], "--no-deps", wheel)
        borrowed = [entry for entry in sys.path if Path(entry).name == "site-packages"]
        (packages / "borrowed.pth").write_text("\n".join(borrowed), "utf-8")
    return environment | locale


@pytest.fixture
def user(machine, tmp_path):
    """In an empty folder whose name has a space."""
    (folder := tmp_path / "My Documents").mkdir()
    stranger = Stranger(machine, folder)
    yield stranger
    assert stranger.breaches() == []
