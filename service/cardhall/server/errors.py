"""The service's own refusals, and the form in which every refusal travels."""

from cardhall.engine.errors import GameError
from cardhall.v1.service_pb2 import Error


class UnknownBot(GameError):
    """There is no house bot of that name."""

    reason = "UNKNOWN_BOT"


class UnknownCall(GameError):
    """`cardhall engine` has no call of that name."""

    reason = "UNKNOWN_CALL"


class TooLarge(GameError):
    """The call is past one of the limits. Do not send it again."""

    reason = "TOO_LARGE"


class Busy(GameError):
    """Too many calls are in flight. Send it again after a pause."""

    reason = "BUSY"


class BadToken(GameError):
    """The token is missing or wrong."""

    reason = "BAD_TOKEN"


class RefusedMove(Exception):
    """The engine's refusal of one move of several."""

    def __init__(self, error: GameError, move_index: int) -> None:
        self.error = error
        self.move_index = move_index


BUG = Error(
    code="INTERNAL", reason="INTERNAL", message="a bug in Cardhall or a plug-in; the server's log says where"
)

# Every other reason is INVALID_ARGUMENT.
_CODES = {
    "ILLEGAL_MOVE": "FAILED_PRECONDITION",
    "NOT_YOUR_TURN": "FAILED_PRECONDITION",
    "GAME_OVER": "FAILED_PRECONDITION",
    "TOO_LARGE": "RESOURCE_EXHAUSTED",
    "BUSY": "RESOURCE_EXHAUSTED",
    "BAD_TOKEN": "UNAUTHENTICATED",
    "UNKNOWN_CALL": "UNIMPLEMENTED",
    "INTERNAL": "INTERNAL",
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


def status_of(reason: str) -> str:
    return _CODES.get(reason, "INVALID_ARGUMENT")


def describe(refusal: GameError | RefusedMove) -> Error:
    """A refusal has a gRPC status, and a `google.rpc.ErrorInfo` with the domain `cardhall` and a reason.

    Its metadata has `move_index`, from 0, for a refused move. With `ILLEGAL_MOVE` it also has `rule`, a fixed
    code from the game's page that you can put into your players' language. Over HTTP these are also the
    headers `cardhall-reason`, `cardhall-rule` and `cardhall-move-index`. A message never names a card that is
    hidden from the seat that moved.

    Over HTTP, `INVALID_ARGUMENT` and `FAILED_PRECONDITION` are 400, `UNAUTHENTICATED` is 401,
    `PERMISSION_DENIED` 403, `NOT_FOUND` 404, `RESOURCE_EXHAUSTED` 429 and `UNAVAILABLE` 503.

    Two refusals have no reason. A message that is too large gets `RESOURCE_EXHAUSTED`, and a gRPC call whose
    request does not arrive in time gets `DEADLINE_EXCEEDED`. `INTERNAL` always means a bug, in Cardhall or
    in a plug-in.
    """
    error, index = (
        (refusal.error, refusal.move_index) if isinstance(refusal, RefusedMove) else (refusal, None)
    )
    code = status_of(error.reason)
    return Error(code=code, reason=error.reason, rule=error.rule, message=str(error), move_index=index)
