"""Each expert against release 1.0's, and both against styles that neither was trained on.

Name some games to play only those. It takes release 1.0 from the repository's history, into a new folder.
The bots' commands are part of each deal's seed, so the old expert meets fresh deals in every run.
"""

import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from benchmarks.bots.ladder import play
from benchmarks.bots.styles import STYLES

ROOT = Path(__file__).parents[2]
RELEASE = "b3652f1"
# The table size, and the deals against the old expert and against each style. No bot was tuned on them.
GAMES = {
    "gin-rummy": (2, 2000, 150),
    "rummy": (2, 250, 100),
    "rummy-500": (2, 100, 100),
    "sipa": (2, 500, 100),
    "syncd": (3, 100, 40),
}
OLD_EXPERT = """\
from cardhall_bots import house, run
run(lambda observation, rng: house.choose("expert", observation, 0))
"""


def by_deal(game: str, bot: str, rival: str, deals: int) -> list[float]:
    """The bot's score on each deal."""
    _, _, scores, _ = play(game, bot, rival, GAMES[game][0], deals, seed="experts")
    return [fmean(deal) for deal in scores]


def interval(values: list[float], sign: str = "") -> str:
    mean, margin = fmean(values), 1.96 * stdev(values) / len(values) ** 0.5
    return f"{mean - margin:{sign}.1%} to {mean + margin:{sign}.1%}"


def main(games: list[str]) -> None:
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "service", "bots"], input=archive, check=True)
    # A bot's command is its name, which goes into the seeds, so it must hold no path of this machine.
    Path("expert.py").write_text(OLD_EXPERT)
    Path("benchmarks").symlink_to(ROOT / "benchmarks")
    old = "env PYTHONPATH=service:bots python3 expert.py"

    print("| Game | Games | Score against 1.0's expert | 95% interval |\n|---|--:|--:|--:|")
    for game in games:
        players, deals, _ = GAMES[game]
        scores = by_deal(game, "house:expert", old, deals)
        print(f"| {game} | {players * deals:,} | {fmean(scores):.1%} | {interval(scores)} |", flush=True)

    print("\n| Game | Style | Games each | The expert | 1.0's | 95% interval of the difference |")
    print("|---|---|--:|--:|--:|--:|")
    for game in games:
        players, _, deals = GAMES[game]
        for style in STYLES[game]:
            rival = f"python3 -m benchmarks.bots.styles {style.__name__}"
            now, before = (by_deal(game, bot, rival, deals) for bot in ("house:expert", old))
            gains = interval([one - other for one, other in zip(now, before)], "+")
            figures = f"{players * deals:,} | {fmean(now):.1%} | {fmean(before):.1%} | {gains}"
            print(f"| {game} | {style.__name__} | {figures} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        main(sys.argv[1:] or list(GAMES))
