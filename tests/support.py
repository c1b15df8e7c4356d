"""What tests of every part share."""

import importlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from unittest.mock import patch

import pytest

from cardhall_tournament import cli
from cardhall_tournament.process.processes import HALT

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
CARDHALL = str(BIN / "cardhall")
# As after activating the environment, so that `cardhall` and `python3` are the ones under test.
ENV = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
# The command sets this before it imports gRPC. In this process, some test may import gRPC first.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")


def nightly(*values):
    """A case of a test that only `make test-all` runs."""
    return pytest.param(*values, marks=pytest.mark.nightly)


def lacking(reason):
    """Skips for a user, and fails in CI, where nothing may go untested."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(program):
    """The path of a program that the test cannot do without."""
    return shutil.which(program, path=ENV["PATH"]) or lacking(f"{program} is not installed")


def reference_rows(page, heading):
    """The rows of the tables under a heading of a page in docs/reference, each as a list of cells."""
    text = (ROOT / f"docs/reference/{page}.md").read_text()
    section = text.split(f"# {heading}\n")[1].split("\n#")[0]
    tables = [
        block.strip().splitlines()[2:] for block in section.split("\n\n") if block.lstrip().startswith("|")
    ]
    return [row[2:-2].split(" | ") for table in tables for row in table]


def need_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return lacking(f"the Python package {name} is not installed")


def cardhall(*words, cwd=None, code=0, stdin=None, env=None):
    """Runs the command in this process, with real workers and bots, and checks its exit code.

    It takes over the folder, the variables and the streams, so call it from the main thread. Use
    `cardhall_process` for a server, a signal, a plug-in, or a variable that is read as a process starts.
    """
    assert (ENV | (env or {})).get("PYTHONPATH") == ENV.get("PYTHONPATH"), "needs a process"
    done = subprocess.CompletedProcess([CARDHALL, *map(str, words)], returncode=0)
    with (
        chdir(cwd or "."),
        patch.dict(os.environ, ENV | (env or {})),
        patch("sys.argv", done.args),
        patch("gc.freeze"),  # Or no garbage of the tests so far would ever be collected.
        # --max-time counts the processor time that the command took to start.
        patch("time.process_time", partial(_since, time.process_time, time.process_time())),
        _stream("stdin", 0, stdin or ""),
        _stream("stdout", 1) as printed,
        _stream("stderr", 2) as said,
        patch("tempfile.tempdir", None),  # So that TMPDIR is read again.
    ):
        on_sigterm = signal.getsignal(signal.SIGTERM)
        try:
            cli.main()
        except SystemExit as ending:
            done.returncode = ending.code or 0
        finally:
            signal.signal(signal.SIGTERM, on_sigterm)
            HALT.clear()  # A command may set it, since its process would end.
        done.stdout, done.stderr = printed(), said()
    return _checked(done, code)


def _since(clock, start):
    return clock() - start


@contextmanager
def _stream(name, number, text=""):
    """Puts a file in place of a standard stream, for child processes too. Yields a function that reads it."""
    with NamedTemporaryFile() as file:
        path = Path(file.name)
        path.write_text(text, encoding="utf-8")
        real = os.dup(number)
        os.dup2(file.fileno(), number)
        try:
            with (
                open(number, "w" if number else "r", buffering=1, encoding="utf-8", closefd=False) as stream,
                patch.object(sys, name, stream),
            ):

                def read():
                    stream.flush()
                    return path.read_text(encoding="utf-8")

                yield read
        finally:
            os.dup2(real, number)
            os.close(real)


def cardhall_process(*words, cwd=None, code=0, stdin=None, env=None):
    """Like `cardhall`, but starts the real command, which costs half a second of imports."""
    done = subprocess.run(
        [CARDHALL, *map(str, words)],
        cwd=cwd,
        input=stdin,
        env=ENV | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
    )
    return _checked(done, code)


def _checked(done, code):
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
