"""The service's own refusals, and the form in which every refusal travels."""

from cardhall.engine.errors import GameError
from cardhall.v1.service_pb2 import Error


class UnknownBot(GameError):
    reason = "UNKNOWN_BOT"


class UnknownCall(GameError):
    reason = "UNKNOWN_CALL"


class TooLarge(GameError):
    reason = "TOO_LARGE"


class Busy(GameError):
    reason = "BUSY"


class BadToken(GameError):
    reason = "BAD_TOKEN"


class RefusedMove(Exception):
    """The engine's refusal of one move of several."""

    def __init__(self, error: GameError, move_index: int) -> None:
        self.error = error
        self.move_index = move_index


BUG = Error(code="INTERNAL", reason="INTERNAL", message="a bug in Cardhall; the server's log says where")

# Every other reason is INVALID_ARGUMENT.
_CODES = {
    "ILLEGAL_MOVE": "FAILED_PRECONDITION",
    "NOT_YOUR_TURN": "FAILED_PRECONDITION",
    "GAME_OVER": "FAILED_PRECONDITION",
    "TOO_LARGE": "RESOURCE_EXHAUSTED",
    "BUSY": "RESOURCE_EXHAUSTED",
    "BAD_TOKEN": "UNAUTHENTICATED",
    "UNKNOWN_CALL": "UNIMPLEMENTED",
    # TableService's.
    "BAD_KEY": "UNAUTHENTICATED",
    "BAD_INVITATION": "UNAUTHENTICATED",
    "SPECTATOR": "PERMISSION_DENIED",
    "INVITATION_USED": "FAILED_PRECONDITION",
    "STALE_STEP": "FAILED_PRECONDITION",
    "RESIGNED": "FAILED_PRECONDITION",
    "UNKNOWN_TABLE": "NOT_FOUND",
    "HINTS_OFF": "PERMISSION_DENIED",
    "NOT_BEGUN": "FAILED_PRECONDITION",
    "HAS_BEGUN": "FAILED_PRECONDITION",
    "CANCELLED": "FAILED_PRECONDITION",
    "ALREADY_WAITING": "FAILED_PRECONDITION",
    "GAME_NOT_OVER": "FAILED_PRECONDITION",
    "RATE_LIMITED": "RESOURCE_EXHAUSTED",
    "TOO_MANY_WATCHERS": "RESOURCE_EXHAUSTED",
    "STORE_UNAVAILABLE": "UNAVAILABLE",
    "SHUTTING_DOWN": "UNAVAILABLE",
}


def describe(refusal: GameError | RefusedMove) -> Error:
    error, index = (
        (refusal.error, refusal.move_index) if isinstance(refusal, RefusedMove) else (refusal, None)
    )
    code = _CODES.get(error.reason, "INVALID_ARGUMENT")
    return Error(code=code, reason=error.reason, rule=error.rule, message=str(error), move_index=index)
