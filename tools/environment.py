"""Sets up the project's own virtual environment, using nothing but Python."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
_HOME = PROJECT / ".venv"
_PYTHON = _HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_OLDEST = (3, 11)


def python_with(extras: str) -> str:
    """The environment's Python. It is set up again only when pyproject.toml changes."""
    if sys.version_info < _OLDEST:
        sys.exit("retrobasic needs Python 3.11 or later.")
    recipe = (PROJECT / "pyproject.toml").read_bytes() + f"{PROJECT}{extras}".encode()
    stamp = _HOME / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if not (stamp.exists() and _PYTHON.exists()):
        print(f"Setting up {_HOME}. This happens once.", file=sys.stderr)
        if not (_PYTHON.exists() and any(_HOME.glob("installed-*"))):
            _step("make it", sys.executable, "-m", "venv", "--clear", str(_HOME))
        pip = [str(_PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        _step("install into it", *pip, "--editable", f".[{extras}]" if extras else ".")
        stamp.touch()
    return str(_PYTHON)


def _step(purpose: str, *command: str) -> None:
    if subprocess.call(command, cwd=PROJECT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"Could not {purpose}: the cause is above.")


def hand_over(*command: str) -> None:
    """Become another program, so that Ctrl-C and the exit status are its own."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))
