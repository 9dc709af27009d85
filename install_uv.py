"""Installs uv into .uv, for the Makefile. Debian's and Ubuntu's own Python has no pip and no working venv."""

import hashlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

PIP = (
    "https://files.pythonhosted.org/packages/c9/bc/b7db44f5f39f9d0494071bddae6880eb645970366d0a200022a1a93d57f5/"
    "pip-25.0.1-py3-none-any.whl"
)
PIP_SHA256 = "c46efd13b6aa8279f33f2864459c8ce587ea6a1a59ee20de055868d8f7688f7f"
MEND = "Check the network, or install uv yourself (https://docs.astral.sh/uv/), and run make again."


def pip_command(folder: Path) -> "list[str]":
    """Python can run pip straight from its wheel."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    with urlopen(PIP, timeout=60) as answer:
        wheel = answer.read()
    if hashlib.sha256(wheel).hexdigest() != PIP_SHA256:
        raise OSError("the download of pip is not the expected file")
    (folder / "pip.whl").write_bytes(wheel)
    return [sys.executable, str(folder / "pip.whl" / "pip")]


def install() -> None:
    with TemporaryDirectory() as folder:
        options = "--upgrade", "--only-binary=:all:", "--disable-pip-version-check", "--target=.uv"
        done = subprocess.run([*pip_command(Path(folder)), "install", *options, "uv"], capture_output=True, text=True)
    if done.returncode:
        raise OSError(done.stderr.strip().rpartition("\n")[2])


if __name__ == "__main__":
    try:
        install()
    except OSError as why:
        sys.exit(f"uv could not be installed: {why}. {MEND}")
