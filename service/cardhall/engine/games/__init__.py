"""The registry of games: the table of those that are built in, and the way to plug-ins."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from cardhall.engine.errors import UnknownGame, near_miss, quote, suggest
from cardhall.engine.game import Game
from cardhall.engine.games import gin_rummy, installed, rummy, rummy_500, sipa, syncd
from cardhall.engine.games.gin_rummy import GinRummyView
from cardhall.engine.games.rummy import RummyView
from cardhall.engine.games.rummy_500 import Rummy500View
from cardhall.engine.games.sipa import SipaView
from cardhall.engine.games.syncd import SyncdView
from cardhall.engine.state import CommonView, PluginView

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

AnyGame = Game[Any, Any]


class _Games(dict[str, AnyGame]):
    """It lists the built-in games alone, but `GAMES[id]` also finds a plug-in, or raises UnknownGame."""

    def __missing__(self, id: str) -> AnyGame:
        return _plugin(id)


@cache
def _plugin(id: str) -> AnyGame:
    game = find_game(id)
    if game.id != id:
        raise UnknownGame(f"there is no game {quote(id)}; did you mean {game.id!r}?")
    return game


_ALL: tuple[AnyGame, ...] = (gin_rummy.GAME, rummy.GAME, rummy_500.GAME, sipa.GAME, syncd.GAME)
GAMES = _Games({game.id: game for game in _ALL})


class View(CommonView, frozen=True):
    """All that one seat sees and recalls. Of these parts, only that of its game is set."""

    gin_rummy: GinRummyView | None = None
    rummy: RummyView | None = None
    rummy_500: Rummy500View | None = None
    sipa: SipaView | None = None
    syncd: SyncdView | None = None
    plugin: PluginView | None = None


def find_game(name: str) -> AnyGame:
    """The game of this name, however it is typed: gin-rummy, gin_rummy or Gin Rummy."""
    if name in GAMES:
        return GAMES[name]
    for game in _ALL:
        if _letters(game.id) == _letters(name):
            return game
    if entry := plugin_entry(name):
        return installed.load(entry)
    known = list(dict.fromkeys([*GAMES, *(entry.name for entry in installed.entries())]))
    if not name:
        raise UnknownGame(f"the game is missing; {suggest(name, known)}")
    close = [game for game in known if game.startswith(name.lower())]
    meant = close[0] if close else near_miss(name, known)
    advice = suggest(meant, known) if meant else f"install its plug-in, or {suggest(name, known)}"
    raise UnknownGame(f"there is no game {quote(name)}; {advice}")


def is_built_in(name: str) -> bool:
    return any(_letters(game.id) == _letters(name) for game in _ALL)


def plugin_entry(name: str) -> "EntryPoint | None":
    """Of two plug-ins with one name, the first has it."""
    return next((entry for entry in installed.entries() if _letters(entry.name) == _letters(name)), None)


def all_games() -> tuple[list[AnyGame], list[str]]:
    """The built-in games and the plug-ins, and what is wrong with each plug-in that is left out."""
    games, problems = list(_ALL), []
    owners = {_letters(game.id): "Cardhall" for game in _ALL}
    for entry in installed.entries():
        package = installed.package(entry)
        if owner := owners.get(_letters(entry.name)):
            problems.append(
                f"the game {quote(entry.name)} of the package {package} has a name that {owner} uses"
            )
            continue
        owners[_letters(entry.name)] = package
        try:
            games.append(installed.load(entry))
        except UnknownGame as error:
            problems.append(str(error))
    return games, problems


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
