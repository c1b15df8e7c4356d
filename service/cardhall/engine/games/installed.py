"""Games from other packages, found through the entry point `cardhall.games`. None is loaded until needed."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from os.path import dirname
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import fields

from cardhall.engine.cards import CardSet
from cardhall.engine.errors import UnknownGame, quote
from cardhall.engine.game import Game

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint
    from importlib.resources.abc import Traversable

_CODE = (".py", ".so")
_NOT_RULES = ("__pycache__", ".md", "~")
GROUP = "cardhall.games"
ID = re.compile(r"(?=.{1,40}\Z)[a-z][a-z0-9]*(-[a-z0-9]+)*")
ID_RULE = "up to 40 small letters, digits and single hyphens, beginning with a letter"


@cache
def entries() -> tuple["EntryPoint", ...]:
    """In the order of their names, and then of their packages' names."""
    from importlib.metadata import entry_points  # Slow, and the built-in games do without it.

    return tuple(sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, package(entry))))


def package(entry: "EntryPoint") -> str:
    return entry.dist.name if entry.dist else entry.module


def paths(entry: "EntryPoint") -> list[str]:
    """What another Python needs in order to find and load it: its package or module, and its metadata."""
    from importlib.util import find_spec

    spec = find_spec(entry.module.partition(".")[0])
    code = [*(spec.submodule_search_locations or [str(spec.origin)])] if spec else []
    listed = entry.dist.files if entry.dist else None
    return code + [dirname(str(file.locate())) for file in listed or () if file.name == "entry_points.txt"]


def load(entry: "EntryPoint") -> Game[Any, Any]:
    game = _game_or_fault(entry)
    if isinstance(game, str):
        raise UnknownGame(f"the game {quote(entry.name)} of the package {package(entry)} is broken: {game}")
    return game


@cache
def _game_or_fault(entry: "EntryPoint") -> Game[Any, Any] | str:
    try:
        game: Game[Any, Any] = entry.load()
        if not isinstance(game, Game):
            return f"{entry.value} is not a Game"
        if game.id != entry.name:
            return f"its id is {quote(game.id)}, and must be the name of its entry point"
        return fault(game) or game
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}{whereabouts(error)}"


def whereabouts(error: BaseException) -> str:
    """Such as " (cardhall_hearts/game.py, line 7)", if the error arose in the code of a game's author."""
    from traceback import walk_tb

    frames = [
        (top, Path(frame.f_code.co_filename), line)
        for frame, line in walk_tb(error.__traceback__)
        if (top := frame.f_globals.get("__name__", "").partition(".")[0]) != "cardhall"
        and top not in sys.stdlib_module_names
    ]
    # The first package is the author's, and any other is a library that it called. A server's clients read
    # this too, so it has no whole path.
    own = [
        f" ({path.parent.name}/{path.name}, line {line})" for top, path, line in frames if top == frames[0][0]
    ]
    return own[-1] if own else ""


def culprit(error: BaseException) -> str:
    """Whose bug an unexpected error is: a plug-in's if it passed through one's code, or else Cardhall's."""
    from traceback import walk_tb

    tops = {
        frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in walk_tb(error.__traceback__)
    }
    involved = [entry for entry in entries() if entry.module.partition(".")[0] in tops]
    return f"the plug-in {package(involved[0])}" if involved else "Cardhall"


@cache
def source_digest(entry: "EntryPoint") -> str:
    """The SHA-256 of a loaded plug-in: the module that its entry point names, and its other code and data."""
    from hashlib import sha256
    from importlib.resources import files
    from pkgutil import get_data

    top = entry.module.partition(".")[0]
    own = get_data(entry.module, Path(str(sys.modules[entry.module].__file__)).name) or b""
    sources = set(_sources(files(top))) if hasattr(sys.modules[top], "__path__") else set()
    # Its distribution may have modules beside that package.
    listed = (entry.dist.files if entry.dist else None) or ()
    beside = [Path(file.locate()) for file in listed if file.parts[0] != top and file.suffix in _CODE]
    sources.update(path.read_bytes() for path in beside if path.is_file())
    return sha256(own + b"".join(sha256(each).digest() for each in sorted(sources - {own, b""}))).hexdigest()


def _sources(folder: "Traversable") -> Iterator[bytes]:
    for each in folder.iterdir():
        if each.name.startswith(".") or each.name.endswith(_NOT_RULES):
            continue
        if each.is_dir():
            yield from _sources(each)
        elif each.is_file():
            yield each.read_bytes()


def fault(game: Game[Any, Any]) -> str | None:
    """What is wrong with a plug-in's description of itself."""
    if not ID.fullmatch(game.id):
        return f"its id must be {ID_RULE}"
    if not all(
        isinstance(kind, type) and issubclass(kind, Struct) for kind in (game.round_type, game.view_type)
    ):
        return "its round_type and view_type must be subclasses of Value"
    places = {each.name: each.type for each in fields(game.round_type)}
    if places.get("hands") != tuple[CardSet, ...]:
        return "its round needs the field hands: tuple[CardSet, ...]"
    if unknown := {*game.face_up, *game.face_down} - places.keys():
        return f"face_up or face_down names {quote(min(unknown))}, which is no field of its round"
    if not {"target", "max_rounds"} <= {option.name for option in game.options}:
        return "its options must include usual_options(...)"
    if not game.hand_sizes or not 2 <= min(game.hand_sizes) <= max(game.hand_sizes) <= 6:
        return "its hand_sizes must be for tables of 2 to 6 players"
    if not all(isinstance(each, str) for each in (*game.sentences, *game.sentences.values())):
        return "its sentences must be text, by the kinds of its events"
    return None if game.simple else "it has no simple bot"
