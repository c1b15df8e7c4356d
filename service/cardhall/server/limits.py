"""What clients may ask for. These are far above real use, and keep the worst request to seconds."""

from cardhall.server.errors import TooLarge

MAX_MESSAGE_BYTES = 2 * 1024 * 1024
"""A request after decompression, or a line for `cardhall engine`. A larger request is
`RESOURCE_EXHAUSTED`.
"""
MAX_MOVES = 10_000
"""Moves in a call, over all the items of a batch. More is `TOO_LARGE`."""
MAX_BATCH = 1024
"""Items in a batch, or states in a `PlayOut`. More is `TOO_LARGE`."""
MAX_BATCH_DEALS = 10_000
"""Prepared deals, over all the states of a call. More is `TOO_LARGE`."""
MAX_SAMPLES = 1000
"""Samples in a call. More is `TOO_LARGE`."""
MAX_PLAY_OUTS = 10_000
"""Play-outs in a call. More is `TOO_LARGE`."""
MAX_PLAY_OUT_MOVES = 2_000_000
"""The play-outs of a call times their `max_moves`. More is `TOO_LARGE`."""
MAX_EXPERT_MOVES = 20_000
"""The same product, if the bot is `expert`."""
MAX_PLAY_OUT_SECONDS = 20
"""The processor time of a `PlayOut`, since a count cannot say what moves will cost. More is `TOO_LARGE`."""
MAX_LUCK_MOVES = 5000
"""Moves of a game in `JudgeLuck` or `GetLuck`. More is `TOO_LARGE`."""
MAX_LUCK_ROUNDS = 100
"""Rounds of such a game. More is `TOO_LARGE`."""
MAX_TABLE_REQUEST_BYTES = 16 * 1024
"""A request to `TableService`, which needs no token. A larger one is `RESOURCE_EXHAUSTED`."""

# A worker counts as hung when its event loop has stood still, or one call has run, for so long.
MAX_SILENT_SECONDS = 30
MAX_CALL_SECONDS = 300

KEEP_ALIVE_SECONDS = 620
"""The time for which an idle HTTP connection is kept. A balancer should drop its own sooner, since it answers
502 if the server closes one as it sends.
"""

# What clients may hold with no token, on each listener. When one more comes, an old one is ended.
MAX_WAITING_CONNECTIONS = 500
"""Connections to `--http` that may wait in each worker, beyond `--max-calls`. `--metrics` may have one more
than this. When another comes, the server ends the oldest of the address that has the most.
"""
MAX_OPEN_CALLS = 100
"""Calls to health and reflection that may be open in each worker."""
MAX_WAITING_TABLE_CALLS = 200
"""gRPC calls to tables whose requests have not arrived, in each worker."""
MAX_HEALTH_WATCHERS = 1000
"""Health `Watch` streams in each worker. They have no time limit."""


def at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise TooLarge(f"a call may have at most {limit:,} {things}, and this one has {count:,}")
