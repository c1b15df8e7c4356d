"""What TableService refuses. No message holds a key or an invitation."""

from cardhall.engine.errors import GameError


class BadStore(Exception):
    """The store cannot be opened. The message says why, and holds no password."""


class BadKey(GameError):
    """The key is wrong or has been replaced, or its table is gone."""

    reason = "BAD_KEY"

    def __init__(self) -> None:
        super().__init__("the key is wrong or has been replaced, or its table is gone")


class BadInvitation(GameError):
    """The invitation is wrong or has been replaced, or its table is gone."""

    reason = "BAD_INVITATION"

    def __init__(self) -> None:
        super().__init__("the invitation is wrong or has been replaced, or its table is gone")


class NeedsToken(GameError):
    reason = "BAD_TOKEN"


class UnknownTable(GameError):
    """`Reinvite` names a table that is gone."""

    reason = "UNKNOWN_TABLE"


class UnknownBot(GameError):
    reason = "UNKNOWN_BOT"


class InvitationUsed(GameError):
    """The seat is taken."""

    reason = "INVITATION_USED"


class Spectator(GameError):
    """The call needs a seat's key, and this is the spectators'."""

    reason = "SPECTATOR"


class InvalidName(GameError):
    """The name is too long, has a control character, or passes for a house bot's."""

    reason = "INVALID_NAME"


class InvalidStep(GameError):
    """A move's step is missing, or the game has not reached it."""

    reason = "INVALID_STEP"


class StaleStep(GameError):
    """The game has moved on from that step."""

    reason = "STALE_STEP"


class Resigned(GameError):
    """The seat has resigned or forfeited."""

    reason = "RESIGNED"


class NotBegun(GameError):
    """Not everybody has come to the table yet."""

    reason = "NOT_BEGUN"


class HasBegun(GameError):
    """It is too late for the host to delete the table, or to invite that seat again."""

    reason = "HAS_BEGUN"


class Cancelled(GameError):
    """The table was called off before play began."""

    reason = "CANCELLED"

    def __init__(self) -> None:
        super().__init__("the table was cancelled before play began")


class AlreadyWaiting(GameError):
    """This `player` is waiting for such a game under another `retry_secret`."""

    reason = "ALREADY_WAITING"


class HintsOff(GameError):
    """The table has no hints."""

    reason = "HINTS_OFF"


class GameNotOver(GameError):
    """There is no record or rematch until the game is over."""

    reason = "GAME_NOT_OVER"


class RateLimited(GameError):
    """There have been too many new tables or invitations. Send it again after a pause."""

    reason = "RATE_LIMITED"


class TooManyWatchers(GameError):
    """Too many streams are open. Send it again after a pause."""

    reason = "TOO_MANY_WATCHERS"


class StoreUnavailable(GameError):
    """The database is down or full, took ten seconds, or has just lost moves in a failover. Send the call
    again, since a move may or may not have been stored.
    """

    reason = "STORE_UNAVAILABLE"

    def __init__(self) -> None:
        super().__init__("the tables' database does not answer; try again")


class WentBack(GameError):
    reason = "STORE_UNAVAILABLE"

    def __init__(self) -> None:
        super().__init__("the tables' database has lost this table's latest changes; try again")


class ShuttingDown(GameError):
    """The server is stopping. Call `Watch` again."""

    reason = "SHUTTING_DOWN"

    def __init__(self) -> None:
        super().__init__("this server is stopping; call again")
