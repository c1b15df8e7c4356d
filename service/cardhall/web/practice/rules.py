"""Each game's full rules, as HTML."""

import json
import re
from html import escape

from markdown_it import MarkdownIt

from cardhall.engine.explaining.manual import house_rule, rules_of
from cardhall.engine.games import GAMES, all_games

_PLUGIN_PRIMER = """<section data-plugin data-game="{id}" data-name="{name}" data-cards="JH QS KD"
data-sentences="{sentences}">
<p class="aim">{aim}</p>
<ol><li>Select cards in your hand, and the moves that use them appear below it.</li>
<li>Press a move to make it.</li></ol></section>"""


def full_rules() -> str:
    """HTML: a template for each game."""
    rules = "".join(f'<template id="rules-{game}">{_html(rules_of(game))}</template>' for game in GAMES)
    return f'{rules}<template id="house-rules">{_house_rules()}</template>'


def _house_rules() -> str:
    """HTML: each house rule of each built-in game, in the manual's words where it has a paragraph."""
    # How a joker is spelt matters only to programmers.
    spelling = r"A joker is `XX`[^.]*\. "
    entries = ""
    for game in (game for game in all_games()[0] if not game.is_plugin):
        for option in (option for option in game.options if option.house_rule):
            text = re.sub(spelling, "", house_rule(option))
            entries += (
                f'<div data-game="{game.id}" data-option="{option.name}" '
                f'data-default="{json.dumps(option.default)}">{_html(text)}</div>'
            )
    return entries


def plugin_rules() -> str:
    """HTML: what primers.html and `full_rules` have for a built-in game, from each plug-in's rules page."""
    primers, templates = "", ""
    for game in (game for game in all_games()[0] if game.is_plugin):
        paragraphs = [each for each in game.rules.split("\n\n") if each.strip() and not each.startswith("#")]
        primers += _PLUGIN_PRIMER.format(
            id=game.id,
            name=escape(game.name),
            aim=escape("".join(paragraphs[:1])),
            sentences=escape(json.dumps(dict(game.sentences))),
        )
        templates += (
            f'<template id="rules-{game.id}">{_html(re.sub(r"(?m)^#+ ", "### ", game.rules))}</template>'
        )
    return f'<template id="plugin-primers">{primers}</template>{templates}'


def _html(text: str) -> str:
    # The server has no other page to link to.
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    return str(MarkdownIt(options_update={"html": False}).enable("table").render(text))
