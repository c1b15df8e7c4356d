"""Compare our speed with a peer's or a floor's, so that a busy machine slows both alike."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

HEADER = "| work | against | Cardhall | the other | ratio |\n|---|---|--:|--:|--:|"


def rate(work: Callable[[], int], clock: Callable[[], float] = perf_counter) -> float:
    """Do `work`, which says how many things it did, and give things a second."""
    start = clock()
    count = work()
    return count / (clock() - start)


def compare(
    work: str, against: str, ours: Callable[[], float], theirs: Callable[[], float], *, repeats: int = 5
) -> None:
    """Measure both in turn, and print one row of the table under `HEADER`.

    Each callable does its work once and gives its figure.
    """
    pairs = [(ours(), theirs()) for _ in range(repeats)]
    ratio = median(our / their for our, their in pairs)
    figures = [_figure(median(side)) for side in zip(*pairs, strict=True)]
    print(f"| {' | '.join([work, against, *figures, f'{ratio:.2f}x'])} |", flush=True)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
