"""A library for bots in Python. The names in `__all__` are public; see docs/python.md."""

from cardhall_bots.hands import best_melds, card_bits, deadwood, melds
from cardhall_bots.language.bot import LanguageModel
from cardhall_bots.language.words import describe, rules
from cardhall_bots.learning import env, policy_bot
from cardhall_bots.opponents import house_bot
from cardhall_bots.playing import Bot, annotate, run

__all__ = [
    "Bot",
    "LanguageModel",
    "annotate",
    "best_melds",
    "card_bits",
    "deadwood",
    "describe",
    "env",
    "house_bot",
    "melds",
    "policy_bot",
    "rules",
    "run",
]
