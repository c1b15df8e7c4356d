"""Comparing the entries in the background, a block at a time, beside the ladder's games."""

import time
from pathlib import Path

from cardhall_tournament.contest.play.seats import Seat
from cardhall_tournament.errors import Failure
from cardhall_tournament.likeness.comparing import compare
from cardhall_tournament.likeness.gauntlet import Gauntlet
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.jobs import Conditions, Ready

_SETTLING_SECONDS = 10  # An entrant often mends an upload at once.


class Lookalikes:
    def __init__(self, folder: Path, conditions: Conditions, references: list[tuple[str, Ready]]) -> None:
        self._folder, self._references, self._gauntlet = folder, references, Gauntlet(folder, conditions)
        self._entered: list[tuple[str, Ready]] = []
        self._is_due = self._is_playing = False
        self._began = self._rests_until = 0.0

    @property
    def versions(self) -> list[str]:
        """Those whose copies it needs beside the seats'."""
        return [version for version, _ in (*self._references, *self._gauntlet.in_play.values())]

    def follow(self, seats: list[Seat]) -> None:
        entered = [(seat.version, seat.bot) for seat in seats]
        if entered != self._entered and any(seat.entrant_id for seat in seats):
            self._gauntlet.enter([*entered, *self._references])
            if not self._is_due:
                self._rests_until = max(self._rests_until, time.monotonic() + _SETTLING_SECONDS)
            self._entered, self._is_due = entered, True

    def next_block(self) -> Block | None:
        if not self._is_due or self._is_playing or time.monotonic() < self._rests_until:
            return None
        self._began, block = time.monotonic(), self._gauntlet.next_job(has_core=True)
        self._is_playing = self._is_due = bool(block)
        if not block:
            compare(self._gauntlet).save(self._folder)
            self._rests_until = time.monotonic() + 20 * (time.monotonic() - self._began)
        return block

    def finish(self, block: Block, result: BlockResult | Failure) -> None:
        """It rests for as long as it has played, and so takes half of one worker at most."""
        self._is_playing, self._rests_until = False, 2 * time.monotonic() - self._began
        self._gauntlet.finish(block, result)
