"""Each game's full rules, taken from its page of the manual, so that there is no second copy to drift."""

import json
import re
from html import escape
from importlib.resources import files

from markdown_it import MarkdownIt

from cardhall.engine.games import all_games

_MANUAL = files("cardhall.web.practice") / "manual"
_RUMMIES = ("README", "What the three rummy games share")
# Sections from other pages, for the games whose own page leans on them.
_FIRST = {"gin-rummy": [_RUMMIES], "rummy": [_RUMMIES], "rummy-500": [_RUMMIES, ("rummy", "Rules")]}
# What speaks to programmers: all from one of these lines to the next heading, and paragraphs about fields.
_ASIDES = (
    r"^(\| (ruling|detail) \||### (The knocker's melds|Moving at once))(?s:.*?)(?=^##|\Z)",
    r"^(?!\|).*[Ee]ach seat's result.*\n(.+\n)*",
)
_PLUGIN_PRIMER = """<section data-plugin data-game="{id}" data-name="{name}" data-cards="JH QS KD"
data-sentences="{sentences}">
<p class="aim">{aim}</p>
<ol><li>Select cards in your hand, and the moves that use them appear below it.</li>
<li>Press a move to make it.</li></ol></section>"""


def full_rules() -> str:
    """HTML: a template for each game."""
    games = sorted(each.name.removesuffix(".md") for each in _MANUAL.iterdir() if each.name != "README.md")
    rules = "".join(f'<template id="rules-{game}">{_rules(game)}</template>' for game in games)
    return f'{rules}<template id="house-rules">{_house_rules()}</template>'


def _house_rules() -> str:
    """HTML: each house rule of each built-in game, in the manual's words where it has a paragraph."""
    # How a joker is spelt matters only to programmers.
    spelling = r"A joker is `XX`[^.]*\. "
    section = re.sub(spelling, "", _section("README", "House rules"))
    paragraphs = section.split("\n\n")
    entries = ""
    for game in (game for game in all_games()[0] if not game.is_plugin):
        for option in (option for option in game.options if option.house_rule):
            lead = f"**`{option.name}`**"
            text = next((each for each in paragraphs if each.startswith(lead)), f"{lead}: {option.about}.")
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


def _rules(game: str) -> str:
    parts = [*_FIRST.get(game, ()), (game, "Rules"), (game, "Round results")]
    return _html("\n".join(_section(page, heading) for page, heading in parts))


def _html(text: str) -> str:
    # The server has no other page to link to.
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text)
    return str(MarkdownIt(options_update={"html": False}).enable("table").render(text))


def _section(page: str, heading: str) -> str:
    text = (_MANUAL / f"{page}.md").read_text(encoding="utf-8")
    body = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    if heading == "Rules":
        heading = f"Rules of {text.splitlines()[0].removeprefix('# ')}"
    return f"### {heading}\n{re.sub('|'.join(_ASIDES), '', body, flags=re.MULTILINE)}"
