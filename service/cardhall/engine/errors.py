"""What the engine refuses. A message names the broken rule, and never a card that the mover cannot see."""

from collections.abc import Iterable


class GameError(ValueError):
    """Any refusal. `reason` is a fixed code for its kind, and `rule` one for an illegal move's rule."""

    reason = ""
    rule = ""


class UnknownGame(GameError):
    reason = "UNKNOWN_GAME"


class InvalidOptions(GameError):
    reason = "INVALID_OPTIONS"


class InvalidDeal(GameError):
    reason = "INVALID_DEAL"


class InvalidHand(GameError):
    reason = "INVALID_HAND"


class InvalidState(GameError):
    reason = "INVALID_STATE"


class InvalidSeat(GameError):
    reason = "INVALID_SEAT"


class UnreadableMove(GameError):
    """The text is no move of this game."""

    reason = "UNREADABLE_MOVE"


class NotYourTurn(GameError):
    reason = "NOT_YOUR_TURN"


class GameOver(GameError):
    reason = "GAME_OVER"


class IllegalMove(GameError):
    """A move of this game that the rules do not allow now."""

    reason = "ILLEGAL_MOVE"

    def __init__(self, message: str, *, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


def require(condition: object, otherwise: str) -> None:
    """One demand on a state or a view that came from outside."""
    if not condition:
        raise InvalidState(otherwise)


def quote(text: object, most: int = 60) -> str:
    """Somebody's text, short and safe to put in a message."""
    try:
        shown = repr(text)
    except (ValueError, RecursionError):  # Python prints no number of more than 4,300 digits.
        return "a very long number" if isinstance(text, int) else "a very large value"
    return shown if len(shown) <= most else shown[:most] + "…"


def near_miss(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

    return next(iter(get_close_matches(word[:100].lower(), list(choices), n=1, cutoff=0.66)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """How a message about an unknown word ends."""
    choices = list(choices)
    match = near_miss(word, choices)
    return f"did you mean {match!r}?" if match else f"choose from {', '.join(choices)}"
