"""What TableService refuses. No message holds a key or an invitation."""

from cardhall.engine.errors import GameError


class BadStore(Exception):
    """The store cannot be opened. The message says why, and holds no password."""


class BadKey(GameError):
    reason = "BAD_KEY"

    def __init__(self) -> None:
        super().__init__("the key is wrong or has been replaced, or its table is gone")


class BadInvitation(GameError):
    reason = "BAD_INVITATION"

    def __init__(self) -> None:
        super().__init__("the invitation is wrong or has been replaced, or its table is gone")


class NeedsToken(GameError):
    reason = "BAD_TOKEN"


class UnknownTable(GameError):
    reason = "UNKNOWN_TABLE"


class UnknownBot(GameError):
    reason = "UNKNOWN_BOT"


class InvitationUsed(GameError):
    reason = "INVITATION_USED"


class Spectator(GameError):
    reason = "SPECTATOR"


class InvalidName(GameError):
    reason = "INVALID_NAME"


class InvalidStep(GameError):
    reason = "INVALID_STEP"


class StaleStep(GameError):
    reason = "STALE_STEP"


class Resigned(GameError):
    reason = "RESIGNED"


class NotBegun(GameError):
    reason = "NOT_BEGUN"


class HasBegun(GameError):
    reason = "HAS_BEGUN"


class Cancelled(GameError):
    reason = "CANCELLED"

    def __init__(self) -> None:
        super().__init__("the table was cancelled before play began")


class AlreadyWaiting(GameError):
    reason = "ALREADY_WAITING"


class HintsOff(GameError):
    reason = "HINTS_OFF"


class GameNotOver(GameError):
    reason = "GAME_NOT_OVER"


class RateLimited(GameError):
    reason = "RATE_LIMITED"


class TooManyWatchers(GameError):
    reason = "TOO_MANY_WATCHERS"


class StoreUnavailable(GameError):
    reason = "STORE_UNAVAILABLE"

    def __init__(self) -> None:
        super().__init__("the tables' database does not answer; try again")


class WentBack(GameError):
    reason = "STORE_UNAVAILABLE"

    def __init__(self) -> None:
        super().__init__("the tables' database has lost this table's latest changes; try again")


class ShuttingDown(GameError):
    reason = "SHUTTING_DOWN"

    def __init__(self) -> None:
        super().__init__("this server is stopping; call again")
