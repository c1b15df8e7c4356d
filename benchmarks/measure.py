"""Compare our speed with a peer's or a floor's, so that a busy machine slows both alike."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

HEADER = "| work | against | Cardhall | the other | ratio | goal | reached |\n|---|---|--:|--:|--:|--:|---|"


def rate(work: Callable[[], int], clock: Callable[[], float] = perf_counter) -> float:
    """Do `work`, which says how many things it did, and give things a second."""
    start = clock()
    count = work()
    return count / (clock() - start)


def compare(
    work: str,
    against: str,
    ours: Callable[[], float],
    theirs: Callable[[], float],
    goal: float,
    *,
    repeats: int = 5,
    at_most: bool = False,
) -> bool:
    """Measure both in turn, print one row of the table under `HEADER`, and say whether the goal is reached.

    Each callable does its work once and gives its figure. With `at_most` a smaller ratio is better.
    """
    pairs = [(ours(), theirs()) for _ in range(repeats)]
    ratio = median(our / their for our, their in pairs)
    reached = ratio <= goal if at_most else ratio >= goal
    figures = [_figure(median(side)) for side in zip(*pairs, strict=True)]
    wanted = f"{'at most ' if at_most else ''}{goal:g}x"
    cells = [work, against, *figures, f"{ratio:.2f}x", wanted, "yes" if reached else "**no**"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return reached


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
