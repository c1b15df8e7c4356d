"""Compare our speed with a peer's or a floor's, so that a busy machine slows both alike."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

from benchmarks.speed.manual import Ratio

HEADER = "| Work | Against | Cardhall | Ratio |\n|---|---|--:|--:|"
PLAIN_HEADER = "| What | Measured |\n|---|--:|"


def row(*cells: object) -> None:
    """The first cell is the row's name, by which its ratio is found in the manual."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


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
    *,
    repeats: int = 5,
    is_time: bool = False,
) -> None:
    """Measure both in turn, and print one row of the table under `HEADER`.

    Each callable does its work once and gives its figure.
    """
    compare_pairs(work, against, [(ours(), theirs()) for _ in range(repeats)], is_time=is_time)


def compare_pairs(work: str, against: str, pairs: list[tuple[float, float]], *, is_time: bool) -> None:
    ratio = Ratio(median(our / their for our, their in pairs), is_time)
    row(work, against, _figure(median(our for our, _ in pairs)), ratio)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
