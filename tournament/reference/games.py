"""Each game's options, and its actions and arrays in the training environment."""

from cardhall.engine.games import GAMES
from cardhall_bots.learning import actions, arrays
from cardhall_bots.learning.encoding import encoding_for
from reference.markdown import Page, items, literal, opening, prose, span, table
from reference.sources import doc


def options_page() -> Page:
    yield "# Game options"
    yield "Set these with `--option K=V`, under `[options]` in a league file, or in a request's `options`."
    for game in GAMES.values():
        yield f"## {game.name}"
        yield table(
            ("Option", "Default", "Range", "House rule", "Meaning"),
            (
                (
                    f"`{option.name}`",
                    literal(option.default),
                    "`true` or `false`" if option.is_switch else span(option.least, option.most),
                    "yes" * option.house_rule,
                    f"{option.about[0].upper()}{option.about[1:]}.",
                )
                for option in game.options
            ),
        )


def environment_page() -> Page:
    encodings = {game: encoding_for(game, None, None) for game in GAMES}
    yield "# Training environment"
    yield "This is what [`env`](python.md#env) gives, with sizes for the fewest players and no options."
    yield table(
        ("Game", "Actions", "Numbers in the array"),
        (
            (f"`{game}`", f"{len(each.actions):,}", f"{each.arrays.size:,}")
            for game, each in encodings.items()
        ),
    )
    yield from ("## Actions", prose(doc(actions.list_actions), "Game"))
    yield from ("## Arrays", prose(opening(doc(arrays.Arrays))))
    for game, encoding in encodings.items():
        classes = type(encoding.arrays).__mro__[:-1]
        meanings = dict(item for each in classes for item in items(doc(each)))
        yield f"### {GAMES[game].name}"
        yield table(
            ("Part", "Start", "Size", "Meaning"),
            (
                (f"`{name}`", str(part.start), str(part.stop - part.start), meanings[f"`{name}`"])
                for name, part in encoding.arrays.layout.items()
            ),
        )
