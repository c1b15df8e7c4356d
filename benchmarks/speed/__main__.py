"""Runs the speed benchmarks, and holds each ratio against the one in docs/speed.md.

Usage: python -m benchmarks.speed [PART ...]. By default it runs all the parts.
"""

import subprocess
import sys

from benchmarks.speed import manual

PARTS = "engine environment play_out service load tables lobby runner scale ratings cluster contest players"


def main(parts: list[str]) -> None:
    if not set(parts) <= set(PARTS.split()):
        sys.exit(f"{__doc__}They are: {PARTS}.")
    stated = manual.ratios(manual.PAGE.read_text(encoding="utf-8").splitlines())
    printed, problems = [], []
    for part in parts or PARTS.split():
        command = [sys.executable, "-u", "-m", f"benchmarks.speed.{part}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as benchmark:
            for line in benchmark.stdout or ():
                printed.append(line.rstrip())
                print(manual.beside(printed[-1], stated), flush=True)
        print()
        if benchmark.returncode:
            problems.append(f"Failed: {part}")
    problems += manual.complaints(manual.ratios(printed), stated, is_whole=not parts)
    if problems:
        sys.exit("\n".join(problems))
    print("No ratio has fallen by a fifth.")


if __name__ == "__main__":
    main(list(dict.fromkeys(sys.argv[1:])))
