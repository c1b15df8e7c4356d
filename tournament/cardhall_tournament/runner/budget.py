"""--max-tokens: what the language models may use each time that a command is given."""

import math


class TokenBudget:
    """A game that is cut short is paid for and lost, so one begins only if it is likely to fit."""

    def __init__(self, tokens: int | None = None) -> None:
        self.left, self.used = tokens or math.inf, 0.0
        self._costliest_deal = 0.0
        self._deals_in_play = 0

    @property
    def is_set(self) -> bool:
        return self.left < math.inf

    @property
    def has_room(self) -> bool:
        if self.is_set and not self._costliest_deal:  # The first game shows what one costs.
            return not self._deals_in_play
        return self._costliest_deal * (self._deals_in_play + 1) <= self.left

    def begin_deal(self) -> None:
        self._deals_in_play += 1

    def end_deal(self, tokens: float) -> None:
        self._deals_in_play -= 1
        self._costliest_deal = max(self._costliest_deal, tokens, 1)
        self.left -= tokens
        self.used += tokens
