"""Fuzzes each target with atheris for a bounded time: `python -m tests.fuzz [--seconds N] [TARGET ...]`.

An input that breaks a target is written to runs/fuzz. Mend the cause, and add it to test_findings.py.
"""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

FINDINGS = Path("runs/fuzz")
FILES = ("archive", "roster", "bot_file", "league_file", "contest_file")
NAMES = ("move", "state", "observation", "request", *FILES)


def fuzz(name, seconds, corpus):
    import atheris

    with atheris.instrument_imports(
        include=["cardhall", "cardhall_tournament", "tarfile", "tomllib", "zipfile"]
    ):
        targets = import_module("tests.fuzz.files" if name in FILES else "tests.fuzz.targets")

    target = targets.TARGETS[name]
    for number, data in enumerate(targets.first_inputs(target)):
        Path(corpus, str(number)).write_bytes(data)
    flags = [f"-max_total_time={seconds}", "-timeout=30", "-verbosity=0", "-print_final_stats=1"]
    if name in ("state", "observation"):
        flags += ["-max_len=40", "-len_control=0"]
    atheris.Setup([name, corpus, f"-artifact_prefix={FINDINGS}/{name}-", *flags], target)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(NAMES)}; default: all")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if set(arguments.targets) - set(NAMES) or arguments.seconds < 1:
        parser.error(f"the targets are {', '.join(NAMES)}, and each needs a second or more")
    if arguments.corpus:
        fuzz(*arguments.targets, arguments.seconds, arguments.corpus)
    FINDINGS.mkdir(parents=True, exist_ok=True)
    broken = []
    # libFuzzer ends its process, so each target has its own.
    for name in arguments.targets or NAMES:
        print(f"fuzzing {name} for {arguments.seconds} s", flush=True)
        with TemporaryDirectory() as corpus:
            command = ["-m", "tests.fuzz", name, f"--seconds={arguments.seconds}", f"--corpus={corpus}"]
            if subprocess.run([sys.executable, *command]).returncode:
                broken.append(name)
    sys.exit(f"broken: {', '.join(broken)}; see {FINDINGS}" if broken else 0)


if __name__ == "__main__":
    main()
