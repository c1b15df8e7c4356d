"""What the engine refuses. A message names the broken rule, and never a card that the mover cannot see."""

from collections.abc import Iterable


class GameError(ValueError):
    """Any refusal. A call that is refused changes nothing."""

    reason = ""
    """A fixed code for the kind of refusal, such as `UNKNOWN_GAME` or `NOT_YOUR_TURN`."""
    rule = ""
    """For an illegal move, a fixed code for the broken rule, such as `must-follow-suit`."""


class UnknownGame(GameError):
    """There is no game of that name."""

    reason = "UNKNOWN_GAME"


class InvalidOptions(GameError):
    """An option, the table size, the seed or the start is wrong."""

    reason = "INVALID_OPTIONS"


class InvalidDeal(GameError):
    """A prepared deal is wrong."""

    reason = "INVALID_DEAL"


class InvalidHand(GameError):
    """The cards cannot be arranged or are not the seat's, or the game has no melds."""

    reason = "INVALID_HAND"


class InvalidState(GameError):
    """A state or an observation is damaged, impossible or of a newer format."""

    reason = "INVALID_STATE"


class InvalidSeat(GameError):
    """The seat is missing, or is not at this table."""

    reason = "INVALID_SEAT"


class UnreadableMove(GameError):
    """The text is no move of this game."""

    reason = "UNREADABLE_MOVE"


class NotYourTurn(GameError):
    """The seat may not move now."""

    reason = "NOT_YOUR_TURN"


class GameOver(GameError):
    """The game is over, so nobody may move."""

    reason = "GAME_OVER"


class IllegalMove(GameError):
    """The text is a move of this game, but the rules do not allow it now. Its `rule` says why."""

    reason = "ILLEGAL_MOVE"

    def __init__(self, message: str, *, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


def require(condition: object, otherwise: str) -> None:
    """Makes one demand on a state or a view from outside, and refuses it with `otherwise` if that fails."""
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
