"""Makes the Python stubs: `python protos/generate.py service`. With --check it only compares them."""

import argparse
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

PROTOS = Path(__file__).parent
PACKAGE = Path("cardhall/v1")


def generate() -> dict[str, bytes]:
    """The stubs' contents, by file name."""
    # protoc looks for the mypy plugins on the PATH.
    env = {**os.environ, "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    sources = sorted(str(path.relative_to(PROTOS)) for path in (PROTOS / PACKAGE).glob("*.proto"))
    services = [str(PACKAGE / name) for name in ("service.proto", "tables.proto")]
    with TemporaryDirectory() as out:
        for arguments in (
            [f"--python_out={out}", f"--mypy_out=quiet:{out}", *sources],
            [f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", *services],
        ):
            command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *arguments]
            subprocess.run(command, cwd=PROTOS, env=env, check=True)
        stubs = {path.name: path.read_bytes() for path in (out / PACKAGE).iterdir()}
    return {"__init__.py": b'"""Made by protos/generate.py. Do not edit."""\n', **stubs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"the stubs go in FOLDER/{PACKAGE}")
    parser.add_argument("--check", action="store_true", help="fail if the stubs there are out of date")
    arguments = parser.parse_args()
    folder = arguments.folder / PACKAGE
    old, new = {path.name: path.read_bytes() for path in folder.glob("*.py*")}, generate()
    stale = sorted(name for name in old | new if old.get(name) != new.get(name))
    if stale and arguments.check:
        sys.exit(f"out of date: {', '.join(stale)}; run python {sys.argv[0]} {arguments.folder}")
    folder.mkdir(parents=True, exist_ok=True)
    for name in stale:
        if name in new:
            (folder / name).write_bytes(new[name])
        else:
            (folder / name).unlink()


if __name__ == "__main__":
    main()
