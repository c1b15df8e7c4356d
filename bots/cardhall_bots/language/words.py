"""A game's rules and a seat's observation, in plain words. An observation is all that they can tell of."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from cardhall.engine.events import Event
from cardhall.engine.explaining.manual import house_rule, rules_of, section
from cardhall.engine.games import GAMES, AnyGame, find_game
from cardhall.engine.options import FrozenOptions, resolve
from cardhall.engine.state import RoundResult
from cardhall.engine.views import Observation

# Raise it when a model is asked in other words, so that stored leagues play its games again.
PROMPT_REVISION = 2

_CARDS = """\
A card is a rank from A23456789TJQK and then a suit from CDHS (clubs, diamonds, hearts, spades), so TD is \
the ten of diamonds. Seats are numbered from 0, and play goes to the next higher seat. A game is a series of \
rounds, and its places go by the scores at its end."""

# What the built-in games' fields hold, where their names do not say.
_FIELDS = {
    "stock_size": "Cards in the stock",
    "discards": "The discard pile, with its top card last",
    "known": "Cards that all have seen go into each hand",
    "discarded": "What each seat has discarded",
    "declined": "Top discards that each seat did not take",
    "taken": "The card just taken from the pile",
    "dug": "The card dug for, which must be played next",
    "melds": "Melds on the table, by number",
    "melded": "The worth of each seat's cards on the table",
    "opened": "Whether each seat put a card down in an earlier turn",
    "reshuffled": "Cards that the last reshuffle put into the stock",
    "lead": "The card that leads the trick in play",
    "tricks": "Finished tricks, each with its number, the seat that led it, and its cards",
    "bars": "Each seat's gauge",
    "lacks": "Suits that each seat has failed to follow",
    "center_size": "Cards of the Center that are still face down",
}
_BY_SEAT = {"known", "discarded", "declined", "melded", "opened", "bars", "lacks", "bids", "tricks_won"}
_SENTENCES = {
    "deal": "{seat} dealt round {number}",
    "hand": "{seat} got {cards}",
    "upcard": "The discard pile began with {cards}",
    "draw": "{seat} drew {cards} from the stock",
    "take": "{seat} took {cards} from the discard pile",
    "discard": "{seat} discarded {cards}",
    "knock": "{seat} knocked, discarding {cards}",
    "big-gin": "{seat} called Big Gin",
    "dig": "{seat} dug into the discard pile and picked up {cards}",
    "meld": "{seat} melded {cards}",
    "layoff": "{seat} laid off {cards} on meld {number}",
    "reshuffle": "The discard pile was shuffled into a new stock",
    "play": "{seat} played {cards}",
    "trick": "{seat} won the trick of {cards}",
    "trumps": "The card shown for trumps was {cards}",
    "lead": "The Center led {cards}",
    "bid": "{seat} bid {number}",
}


def rules(game: str, options: Mapping[str, int] | None = None) -> str:
    """The rules of a game with the options in force, as a language model is sent them.

    It works for a plug-in too. Options that are left out have their defaults.
    """
    found = find_game(game)
    return _rules(found.id, resolve(found.id, found.options, options or {}))


@lru_cache(maxsize=16)
def _rules(game: str, options: FrozenOptions) -> str:
    """Remembered, as every prompt has it and it is made from the manual's files."""
    found = GAMES[game]
    parts = [found.rules] if found.is_plugin else [rules_of(found.id), section(found.id, "Moves")]
    lines = []
    for option in found.options:
        is_changed = options[option.name] != option.default
        if is_changed or not option.house_rule:
            usual = f" (the usual is {_value(option.default)})" * is_changed
            lines.append(f"- {option.name} is {_value(options[option.name])}{usual}: {option.about}")
        if is_changed and option.house_rule and not found.is_plugin:
            parts.append(house_rule(option))

    def with_value(name: re.Match[str]) -> str:
        return f"{name[0]} (here {_value(options[name[1]])})" if name[1] in options else name[0]

    text = re.sub(r"`(\w+)`", with_value, "\n".join(parts))
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    last = "### The options in force\n\nWhere one of these differs from the rules above, the option holds."
    return "\n\n".join(
        [f"You are playing {found.name}, and want to win.", _CARDS, text, last, "\n".join(lines)]
    )


def describe(observation: Observation, legal: bool = True) -> str:
    """The observation in plain words: what the seat sees, what has happened, and its moves if `legal` is
    true.
    """
    view, game = observation.view, GAMES[observation.view.game]
    who = "watching" if view.seat is None else f"seat {view.seat}"
    lines = [
        f"You are {who}, at a table of {len(view.scores)}. Seat {view.dealer} dealt round {view.round}.",
        f"Scores: {_by_seat(view.scores)}.",
        f"Cards in each hand: {_by_seat(view.hand_sizes)}.",
        *_table(game, getattr(view, game.field)),
    ]
    if events := [each for each in observation.events if each.kind != "moved"]:  # The moves follow those.
        lines += ["", "Since you last chose:", *(f"- {_told(game, each)}." for each in events)]
    if view.seat is not None:
        lines += ["", f"Your hand: {_value(view.hand)}."]
    if legal and observation.legal:
        lines += ["", "Your legal moves:", *(f"- {move}" for move in observation.legal)]
    return "\n".join(lines)


def _table(game: AnyGame, part: Any) -> Iterator[str]:
    fields = msgspec.to_builtins(part.data if game.is_plugin else part)
    for name, value in fields.items():
        label = name.replace("_", " ").capitalize()
        if game.is_plugin:
            yield f"{label}: {_value(value)}."
        else:
            yield f"{_FIELDS.get(name, label)}: {_by_seat(value) if name in _BY_SEAT else _value(value)}."
    for pile in part.piles if game.is_plugin else ():
        owner = "" if pile.seat is None else f" of seat {pile.seat}"
        yield f"{pile.name}{owner}: {_value(pile.cards)} face up, and {pile.face_down} face down."


def _by_seat(values: Any) -> str:
    return "; ".join(f"seat {seat}: {_value(value)}" for seat, value in enumerate(values)) or "none"


def _value(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"cards"}:
        return _value(value["cards"])
    if isinstance(value, dict):
        return ", ".join(f"{str(name).replace('_', ' ')} {_value(each)}" for name, each in value.items())
    if isinstance(value, list | tuple) and any(isinstance(each, dict | list | tuple) for each in value):
        return "; ".join(f"({number}) {_value(each)}" for number, each in enumerate(value))
    if isinstance(value, list | tuple):
        return " ".join(map(_value, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else "none" if value in (None, "") else str(value)


def _told(game: AnyGame, event: Event) -> str:
    if event.result:
        return _round_end(event.result)
    seat = "Nobody" if event.seat is None else f"Seat {event.seat}"
    cards = " ".join(event.cards or [event.card or "a card"])
    sentence = game.sentences.get(event.kind) or _SENTENCES.get(event.kind)
    if sentence and (event.number is not None or "{number}" not in sentence):
        return (
            sentence.replace("{seat}", seat).replace("{cards}", cards).replace("{number}", str(event.number))
        )
    details = [event.kind, event.card, *event.cards, event.number]
    return f"{seat}: " * (event.seat is not None) + " ".join(
        str(each) for each in details if each is not None
    )


def _round_end(result: RoundResult) -> str:
    points = _by_seat([seat.points for seat in result.seats])
    return f"Round {result.round} ended ({result.reason}), with these points: {points}"
