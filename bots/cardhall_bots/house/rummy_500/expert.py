"""The expert, which so far plays by the simple bot's rules."""

from cardhall_bots.house.rummy_500.simple import choose

__all__ = ["choose"]
