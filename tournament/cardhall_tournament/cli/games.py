"""The commands `games` and `new-game`."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from cardhall_tournament.errors import Refusal


def games() -> None:
    """List the games, their table sizes and their options.

    It also says what is wrong with any plug-in that cannot be loaded.
    """
    from cardhall.engine.games import all_games
    from cardhall_tournament.text import printable

    found, problems = all_games()
    for problem in problems:
        print(f"cardhall: {printable(problem)}", file=sys.stderr)
    for game in found:
        fewest, most = min(game.hand_sizes), max(game.hand_sizes)
        print(f"{game.id}: {game.name}, {fewest if fewest == most else f'{fewest} to {most}'} players")
        for option in game.options:
            setting = f"{option.name}={str(option.default).lower()}"
            span = "" if option.is_switch else f" ({option.least} to {option.most:,})"
            print(f"  {setting:<20} {option.about}{span}")
        print()


def new_game(
    folder: Annotated[
        Path,
        Argument(
            metavar="DIR",
            help="The package's folder, whose name is the game's id. Nothing in it is overwritten.",
        ),
    ],
) -> None:
    """Write a package with a small game, to start your own from."""
    from cardhall.engine.errors import quote
    from cardhall.engine.games import installed, is_built_in, plugin_entry
    from cardhall.plugin.starter import module_of, write_package
    from cardhall_tournament.text import printable

    id = os.path.basename(os.path.abspath(folder))
    if not installed.ID.fullmatch(id):
        raise Refusal(
            f"the folder's name is the game's id, so it must be {installed.ID_RULE}, not {quote(id)}"
        )
    if is_built_in(id) or id in ("bots", "tournament"):  # The last two would shadow Cardhall's own packages.
        raise Refusal(f"Cardhall itself uses the name {quote(id)}; choose another DIR")
    try:
        write_package(id, folder)
    except FileExistsError as error:
        raise Refusal(f"{error.filename} is in the way, and is left as it was; choose another DIR") from None
    if entry := plugin_entry(id):
        warning = (
            f"warning: the installed package {installed.package(entry)} has this id already. "
            "Only one of the two can be played, so uninstall that one, or choose another DIR"
        )
        print(printable(warning), file=sys.stderr)
    word = shlex.quote(os.path.join(".", folder))
    print(printable(f"Wrote a game. Its rules are in {folder / module_of(id) / 'game.py'}."))
    print(printable(f"\nNext:\n  pip install --editable {word}\n  pytest {word}"))
    print(f"  cardhall match {id} house:simple house:random --deals 20")


COMMANDS = (games, new_game)
