"""What tests of every part share."""

import importlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
CARDHALL = str(BIN / "cardhall")
# As after activating the environment, so that `cardhall` and `python3` are the ones under test.
ENV = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def lacking(reason):
    """Skips for a user, and fails in CI, where nothing may go untested."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(program):
    """The path of a program that the test cannot do without."""
    return shutil.which(program, path=ENV["PATH"]) or lacking(f"{program} is not installed")


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return lacking(f"the Python package {name} is not installed")


def cardhall(*words, cwd=None, code=0, stdin=None, env=None):
    """Runs the real command, and checks its exit code and that it shows no traceback of its own."""
    done = subprocess.run(
        [CARDHALL, *map(str, words)],
        cwd=cwd,
        input=stdin,
        env={**ENV, **(env or {})},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert 'cardhall_tournament/cli/__init__.py", line' not in done.stderr, done.stderr
    return done


def copy_folder(source, target):
    """Without compiled modules, whose files come and go while other tests run."""
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))


def free_address():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{listener.getsockname()[1]}"


def wait_for(condition, seconds=60):
    """Waits until `condition()` gives something, and returns that."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause := min(pause * 1.1, 0.1))  # Some conditions are costly to look at.
    return value
