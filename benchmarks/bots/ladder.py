"""The house bots against each other in whole games, and what duplicate play saves. Seeded, so repeatable."""

import json
import subprocess
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean, variance
from tempfile import TemporaryDirectory

from benchmarks.speed.runner import CARDHALL
from tests.support import ENV

# The table size, and the deals that `simple` and the expert play. No bot was tuned on these seeds.
GAMES = {
    "gin-rummy": (2, 1000, 250),
    "rummy": (2, 300, 75),
    "rummy-500": (2, 300, 75),
    "sipa": (2, 500, 150),
    "syncd": (3, 200, 50),
}


def play(
    game: str,
    better: str,
    worse: str,
    players: int,
    deals: int,
    options: Sequence[str] = (),
    seed: str = "ladder",
) -> tuple[dict[str, float], dict[str, float], list[list[float]], float]:
    """One bot among others: both rows of the standings, its scores deal by deal, and its mean ms a move."""
    with TemporaryDirectory() as out:
        bots = [better, *[worse] * (players - 1)]
        flags = ["--players", str(players), "--deals", str(deals), "--seed", seed, "--out", out]
        flags += [f"--option={option}" for option in options]
        subprocess.run([CARDHALL, "match", game, *bots, *flags], env=ENV, capture_output=True, check=True)
        rows = json.loads(Path(out, "standings.json").read_text())["standings"]
        metrics = dict(line.rsplit(" ", 1) for line in Path(out, "metrics.prom").read_text().splitlines())
        export = subprocess.run([CARDHALL, "export", out], capture_output=True, check=True).stdout
    played = [json.loads(line) for line in export.splitlines()]
    assert not any(record["result"]["faults"] for record in played), "a forfeit is no measure of strength"
    scores = [
        [score(record["result"]["places"], record["bots"].index(better)) for record in records]
        for _, records in groupby(played, lambda record: record["deal"])
    ]
    seconds, moves = (
        float(metrics[f'cardhall_bot_move_seconds_{part}{{bot="{better}"}}']) for part in ("sum", "count")
    )
    own = next(row for row in rows if row["name"] == better)
    other = max((row for row in rows if row is not own), key=lambda row: row["rating_high"])
    return own, other, scores, 1000 * seconds / moves


def score(places: list[int], seat: int) -> float:
    return fmean(
        (place > places[seat]) + (place == places[seat]) / 2 for place in places[:seat] + places[seat + 1 :]
    )


def saving(scores: list[list[float]]) -> str:
    """The share of games saved: the variance of a deal's mean, against that of as many unrelated games."""
    unrelated = variance(each for deal in scores for each in deal) / len(scores[0])
    return f"{1 - variance(map(fmean, scores)) / unrelated:.0%}" if unrelated else "no losses"


def main() -> None:
    columns = "Games | Score | Its 95% interval | The other's | ms a move | Duplicate saves"
    print(f"| Game | Bot | Against | {columns} |")
    print("|---|---|---|--:|--:|--:|--:|--:|--:|")
    for game, (players, *counts) in GAMES.items():
        for better, worse, deals in zip(("simple", "expert"), ("random", "simple"), counts):
            own, other, scores, move_ms = play(game, f"house:{better}", f"house:{worse}", players, deals)
            intervals = [f"{row['rating_low']:+.0f} to {row['rating_high']:+.0f}" for row in (own, other)]
            cells = [game, better, worse, f"{own['games']:,}", f"{own['score']:.1%}", *intervals]
            print(f"| {' | '.join(cells)} | {move_ms:.2f} | {saving(scores)} |", flush=True)


if __name__ == "__main__":
    main()
