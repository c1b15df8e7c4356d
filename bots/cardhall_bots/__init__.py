"""A library for bots in Python. The names in `__all__` are public; see docs/python.md."""

from cardhall_bots.hands import best_melds, card_bits, deadwood, melds
from cardhall_bots.learning import env, policy_bot
from cardhall_bots.opponents import house_bot
from cardhall_bots.playing import Bot, run

__all__ = ["Bot", "best_melds", "card_bits", "deadwood", "env", "house_bot", "melds", "policy_bot", "run"]
