"""A library for writing bots in Python. The names in `__all__` are public.

A bot that imports it must be run by a Python that has Cardhall installed. `Choose` stands for a bot
as a function, `(observation, rng) -> move`.

The helpers for melds take any iterable of names, such as `["7H", "TD"]`, or the result of `card_bits`. A name
that is no card, or a card that is given twice, raises `ValueError`. They are for one pack with no jokers, so
under house rules use `cardhall.arrange` with the view's options.
"""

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
