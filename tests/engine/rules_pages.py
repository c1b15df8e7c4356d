"""Reads the tables of docs/games."""

import re

from tests.support import ROOT

# The pages whose events and rule codes a game has, besides its own and those of every game.
BUILDS_ON = {"gin-rummy": ["rummies"], "rummy": ["rummies"], "rummy-500": ["rummies", "rummy"]}


def listed(page, heading):
    """The names in the first column of the page's table that has this heading there."""
    text = (ROOT / f"docs/games/{page}.md").read_text()
    body = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return {word for row in body.splitlines() for word in re.findall("`(.+?)`", row.split("|")[1])}


def rule_codes(game):
    return {code for page in [game, *BUILDS_ON.get(game, [])] for code in listed(page, "rule")}


def event_kinds(game):
    kinds = {kind for page in [game, "README", *BUILDS_ON.get(game, [])] for kind in listed(page, "kind")}
    return kinds - {"reshuffle"} if game == "rummy-500" else kinds
