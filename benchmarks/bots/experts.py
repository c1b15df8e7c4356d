"""Each expert against scripted styles that it was not trained on. Name some games to play only those."""

import sys
from statistics import fmean, stdev

from benchmarks.bots.ladder import play
from benchmarks.bots.styles import STYLES

# The table size, and the deals against each style. No bot was tuned on them.
GAMES = {
    "gin-rummy": (2, 150),
    "rummy": (2, 100),
    "rummy-500": (2, 100),
    "sipa": (2, 100),
    "syncd": (3, 40),
}


def interval(scores: list[float]) -> str:
    """Of the mean of the deals' scores, by the normal approximation."""
    mean, margin = fmean(scores), 1.96 * stdev(scores) / len(scores) ** 0.5
    return f"{mean - margin:.1%} to {min(mean + margin, 1):.1%}" if margin else "no losses"


def main(games: list[str]) -> None:
    print("| Game | Style | Games | The expert's score | Its 95% interval |\n|---|---|--:|--:|--:|")
    for game in games:
        players, deals = GAMES[game]
        for style in STYLES[game]:
            # A bot's command is its name, which goes into the seeds, so it must hold no path of this machine.
            rival = f"python3 -m benchmarks.bots.styles {style.__name__}"
            _, _, by_deal, _ = play(game, "house:expert", rival, players, deals, seed="experts")
            scores = [fmean(deal) for deal in by_deal]
            figures = f"{players * deals:,} | {fmean(scores):.1%} | {interval(scores)}"
            print(f"| {game} | {style.__name__} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(GAMES))
