"""Installs Firsthand into .venv with uv. Any Python 3.8 or later can run this."""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
# Best first: the capture proxy needs 3.12.
SUPPORTED = ("3.12", "3.13", "3.11")
VERSION = "import sys; print('%d.%d' % sys.version_info[:2])"


def output(*command: object) -> str:
    """What a command prints, or nothing if it fails: pyenv's shims exist and then fail."""
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.strip()


def succeeds(*command: object, quietly: bool = False) -> bool:
    done = subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=quietly, check=False)
    return done.returncode == 0


def interpreters(version: str) -> Iterator[str]:
    yield f"python{version}"
    yield sys.executable
    if pyenv := output("pyenv", "root"):
        yield from map(str, sorted(Path(pyenv).glob(f"versions/{version}.*/bin/python")))


def find_python() -> str:
    chosen = os.environ.get("PYTHON")
    for version in SUPPORTED:
        for python in [chosen] if chosen else interpreters(version):
            if output(python, "-c", VERSION) == version:
                return output(python, "-c", "import sys; print(sys.executable)")
    sys.exit("Firsthand needs Python 3.11 to 3.13. Install one, or name it with PYTHON=PATH.")


def find_uv(python: str) -> str:
    own = ROOT / ".tools/uv"
    for uv in ("uv", own / "bin/uv"):
        if "--torch-backend" in output(uv, "pip", "install", "--help"):
            return str(uv)
    print("Installing uv into .tools/uv.", flush=True)
    shutil.rmtree(own, ignore_errors=True)
    pip = own / "bin/pip"
    if not (succeeds(python, "-m", "venv", own) and succeeds(pip, "install", "-qq", "uv")):
        sys.exit("Could not install uv. Check the network; on Debian, install python3-venv.")
    return str(own / "bin/uv")


def local_cpu_torch() -> list[Path]:
    """CPU builds in the folders that pip is told to look in, which uv does not read."""
    tag = "cp" + output(PYTHON, "-c", VERSION).replace(".", "")
    folders = os.environ.get("PIP_FIND_LINKS", "").split()
    pattern = f"torch-*+cpu-{tag}-*{platform.machine()}.whl"
    return sorted(wheel for folder in folders for wheel in Path(folder).glob(pattern))


def install_torch(uv: str, install: list[object]) -> None:
    """On Linux, torch's default build brings gigabytes of CUDA that Firsthand never uses."""
    if sys.platform != "linux" or output(uv, "pip", "show", "--python", PYTHON, "torch"):
        return
    print("Installing the CPU-only build of torch (about 200 MB).", flush=True)
    wanted = local_cpu_torch()[-1:] or ["--torch-backend", "cpu", "torch"]
    if not succeeds(*install, *wanted, quietly=True):
        print("That build cannot be had here; taking the default one (about 3 GB).", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="add the test and lint tools")
    project = ".[dev]" if parser.parse_args().dev else "."
    python = find_python()
    uv = find_uv(python)
    if not output(PYTHON, "-c", VERSION) and not succeeds(
        uv, "venv", "--quiet", "--clear", "--python", python, VENV
    ):
        sys.exit(f"Could not make {VENV}. Remove it and try again.")
    # Without bytecode, the gate's first import takes half a minute.
    install: list[object] = [uv, "pip", "install", "--python", PYTHON, "--compile-bytecode"]
    install += ["--constraint", ROOT / "constraints.txt"]
    install_torch(uv, install)
    print("Installing Firsthand and its other dependencies (about 300 MB).", flush=True)
    if not succeeds(*install, "--editable", project):
        sys.exit("The installation failed. Check the message above, and run this again.")
    succeeds(PYTHON, "-m", "compileall", "-q", "services")


if __name__ == "__main__":
    main()
