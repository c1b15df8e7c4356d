"""What clients may ask for. These are far above real use, and keep the worst request to seconds."""

from cardhall.server.errors import TooLarge

MAX_MESSAGE_BYTES = 2 * 1024 * 1024
MAX_MOVES = 10_000  # In a call, over all the items of a batch.
MAX_BATCH = 1024
MAX_BATCH_DEALS = 10_000  # Prepared deals, over all the states of a batch.
MAX_SAMPLES = 1000
MAX_PLAY_OUTS = 10_000
MAX_PLAY_OUT_MOVES = 2_000_000  # The play-outs of a call, times their max_moves.
MAX_EXPERT_MOVES = 20_000  # The same, for the expert.
MAX_PLAY_OUT_SECONDS = 20  # Of processor time, since a count cannot say what a plug-in's moves will cost.
MAX_TABLE_REQUEST_BYTES = 16 * 1024  # These need no token, and are read on the event loop.

# A worker counts as hung when its event loop has stood still, or one call has run, for so long.
MAX_SILENT_SECONDS = 30
MAX_CALL_SECONDS = 300

# A balancer answers 502 if we close a connection as it sends. It keeps idle ones for one to ten minutes.
KEEP_ALIVE_SECONDS = 620

# What clients may hold with no token, on each listener. When one more comes, an old one is ended.
MAX_WAITING_CONNECTIONS = 500  # Over HTTP, this many beyond --max-calls.
MAX_OPEN_CALLS = 100  # To health and reflection.
MAX_WAITING_TABLE_CALLS = 200  # Over gRPC, whose requests have not yet arrived.
MAX_HEALTH_WATCHERS = 1000


def at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise TooLarge(f"a call may have at most {limit:,} {things}, and this one has {count:,}")
