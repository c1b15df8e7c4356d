"""Who makes a call."""

from typing import NamedTuple


class Caller(NamedTuple):
    address: str
    has_token: bool  # Never at a server that has none, or anybody could take any seat.
