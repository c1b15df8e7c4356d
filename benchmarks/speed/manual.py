"""The ratios that docs/speed.md states, and how those of a run compare with them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).parents[2] / "docs/speed.md"
_KEPT = 0.8  # A ratio has fallen if no more than this share of the speed is left.
_ROW = re.compile(r"\| ([^|]+) \|.* ([0-9.]+)×( as long)? \|")


class Ratio(NamedTuple):
    value: float
    is_time: bool = False  # Then a lower one is better.

    def __str__(self) -> str:
        return f"{self.value:.{2 if self.value < 10 else 1}f}×{' as long' if self.is_time else ''}"

    def has_fallen_from(self, stated: "Ratio") -> bool:
        return (stated.value / self.value if self.is_time else self.value / stated.value) <= _KEPT


def ratios(lines: Iterable[str]) -> dict[str, Ratio]:
    """Of the rows of tables that end in a ratio, each by its first cell."""
    found = {}
    for row in filter(None, map(_ROW.fullmatch, lines)):
        if row[1] in found:
            raise ValueError(f"two rows are named {row[1]!r}")
        found[row[1]] = Ratio(float(row[2]), bool(row[3]))
    return found


def beside(line: str, stated: dict[str, Ratio]) -> str:
    """A line of a benchmark's output. If it has a ratio, the manual's follows it."""
    return line + "".join(f" The manual has {stated.get(name, 'none')}." for name in ratios([line]))


def complaints(measured: dict[str, Ratio], stated: dict[str, Ratio], *, is_whole: bool) -> list[str]:
    """A row that only one side has is named too, since it could fall unseen."""
    found = []
    for name, ratio in measured.items():
        if name not in stated:
            found.append(f"Not in the manual: {name}")
        elif ratio.has_fallen_from(stated[name]):
            found.append(f"Fallen by a fifth or more: {name}, from {stated[name]} to {ratio}")
    return found + [f"Not measured: {name}" for name in stated if is_whole and name not in measured]
