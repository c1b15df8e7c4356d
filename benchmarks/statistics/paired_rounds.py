"""A gate by rounds against a gate of whole games, with real bots: the moves for the same precision.

Usage: python -m benchmarks.statistics.paired_rounds [GAME...]
It is seeded, so the machine's speed does not matter.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from cardhall_tournament.ratings.sequential import expected_score
from tests.support import ENV

CARDHALL = [sys.executable, "-m", "cardhall_tournament"]
HERE = Path(__file__).parent
REPEATABLE = ["--seed=benchmark", "--limit=move_ms=0"]
CHANGED_BOT = "python3 changed_bot.py"  # A bot's name goes into the seeds, so it must hold no path.
# Two simple bots need some thirty rounds for a game of Rummy, and six for one of SIPA.
DEALS = {"gin-rummy": 500, "rummy": 100, "rummy-500": 200, "sipa": 1000, "syncd": 900}
CHANGES = {"threshold": "a threshold", "blunder": "a rare blunder", "score": "a threshold, when behind"}


def play_every_deal(folder: Path, game: str, deals: int, *flags: str) -> None:
    """A gate of the changed bot, which allows so few errors that it never stops early."""
    words = [
        "gate",
        game,
        CHANGED_BOT,
        "house:simple",
        f"--max-deals={deals}",
        "--alpha=1e-300",
        "--beta=1e-300",
    ]
    words = [*CARDHALL, *words, *REPEATABLE, f"--out={folder}", *flags]
    done = subprocess.run(words, cwd=HERE, env=ENV, capture_output=True)
    assert done.returncode == 3, done.stderr


def gate(game: str, change: str, deals: int, *flags: str) -> dict[str, Any]:
    """Its verdict.json, with the `moves` played."""
    with tempfile.TemporaryDirectory() as scratch:
        play_every_deal(folder := Path(scratch), game, deals, f"--env=CHANGE={change}", *flags)
        verdict = json.loads((folder / "verdict.json").read_text())
        times = json.loads((folder / "standings.json").read_text())["move_times"]
    assert not verdict["faults"]
    return {**verdict, "moves": sum(each["moves"] for each in times)}


def margin(verdict: dict[str, Any]) -> float:
    """Half the width of the 95% interval of its score."""
    return (expected_score(verdict["gain_high"]) - expected_score(verdict["gain_low"])) / 2


def main() -> None:
    print("| Game | Deals | Change | Whole games | By rounds | Intervals overlap | Times fewer moves |")
    print("|---|--:|---|--:|--:|---|--:|")
    savings = []
    for game in sys.argv[1:] or DEALS:
        deals = DEALS[game]
        for change, description in CHANGES.items():
            whole, paired = both = gate(game, change, deals), gate(game, change, deals, "--by-rounds")
            savings.append(whole["moves"] * margin(whole) ** 2 / (paired["moves"] * margin(paired) ** 2))
            gains = [
                f"{each['gain']:+.0f} ± {(each['gain_high'] - each['gain_low']) / 2:.0f}" for each in both
            ]
            overlap = max(each["gain_low"] for each in both) <= min(each["gain_high"] for each in both)
            cells = [
                game,
                f"{deals:,}",
                description,
                *gains,
                "yes" if overlap else "**no**",
                f"{savings[-1]:.1f}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nThe median is {median(savings):.1f} times fewer moves, and the least {min(savings):.1f}.")


if __name__ == "__main__":
    main()
