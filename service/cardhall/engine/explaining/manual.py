"""The built-in games' rules in Markdown, taken from the manual, so that there is no second copy to drift."""

from pathlib import Path

from cardhall.engine.options import Option

# A link to the project's docs/games, which packaging turns into a copy.
_PAGES = Path(__file__).with_name("manual_pages")
_RUMMIES = ("rummies", "Melds and turns")
# Sections from other pages, for the games whose own page leans on them.
_FIRST = {"gin-rummy": [_RUMMIES], "rummy": [_RUMMIES], "rummy-500": [_RUMMIES, ("rummy", "Rules")]}


def rules_of(game: str) -> str:
    parts = [*_FIRST.get(game, ()), (game, "Rules"), (game, "Round results")]
    opening = _page(game).split("\n\n")[1]  # A page's first paragraph has the pack and the deal.
    return "\n".join([f"{opening}\n", *(section(page, heading) for page, heading in parts)])


def house_rule(option: Option) -> str:
    """In the manual's words, where it has a paragraph."""
    lead, paragraphs = f"**`{option.name}`**", section("rummies", "House rules").split("\n\n")
    return next((each for each in paragraphs if each.startswith(lead)), f"{lead}: {option.about}.")


def section(page: str, heading: str) -> str:
    text = _page(page)
    body = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    if heading == "Rules":
        heading = f"Rules of {text.splitlines()[0].removeprefix('# ')}"
    return f"### {heading}\n{body}"


def _page(name: str) -> str:
    return (_PAGES / f"{name}.md").read_text(encoding="utf-8")
