"""The expert of a game with one of the benchmark's bad habits: habit.py GAME NUMBER."""

import runpy
import sys
from pathlib import Path

from cardhall_bots import run

habits = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/bots/review.py"))["HABITS"]
habit = habits[sys.argv[1]][int(sys.argv[2])]
run(lambda observation, rng: habit.choose(observation, rng.getrandbits(31)))
