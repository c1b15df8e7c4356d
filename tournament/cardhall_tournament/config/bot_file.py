"""bot.toml: finding it, and reading it. It is the entrant's, so it can set little."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from cardhall.engine.errors import quote
from cardhall_tournament.config.commands import as_typed, house_level, model_of, split_command
from cardhall_tournament.config.reading import Texts, at, keyed, read_settings
from cardhall_tournament.config.toml_file import check_file_version, read_toml
from cardhall_tournament.errors import Refusal

# What systems, editors and tools leave in a folder. It is never a part of a bot.
CLUTTER = (
    *(".git", ".hg", ".svn", ".idea", ".vscode"),
    *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
)


class BotFileKeys(Struct):
    """A `bot.toml` in a bot's folder says how to run it. The file belongs to the bot's author, so it cannot
    set a name, limits or variables. It may have up to 1 MiB.

    Both commands run in the bot's folder. Each is split into words as a shell would split it, or you can give
    a list of words. No shell runs it, so for `&&`, a pipe, `~`, `*` or `$HOME`, write `sh -c '…'`.
    """

    run: Any = None
    """The command that starts the bot, as in `run = "python3 bot.py"`. It is required."""
    build: Any = []
    """A command that runs before play begins."""
    ignore: Texts = ()
    """A list of patterns, written as in a `.gitignore`, for files that are no part of a bot that runs in
    place, such as its logs. It has no effect on a bot that is copied, or on a file that a command names.
    """
    language_model: bool = False
    """With true the bot has no clock, and may report an outage. Neither holds in the sandbox or in a
    contest's remote seat.
    """
    format_version: Any = None
    """The version of the file's own format, which is 1."""


class BotFile(NamedTuple):
    home: str  # The folder that it is in.
    run: tuple[str, ...]
    build: tuple[str, ...]
    as_typed: str
    ignore: tuple[str, ...]
    asks_model: bool


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith("._")  # macOS keeps a file's attributes in ._NAME.


def bot_file(folder: Path) -> Path | None:
    """The folder's bot.toml, in any letter case."""
    return min((path for path in folder.iterdir() if path.name.lower() == "bot.toml"), default=None)


def only_subfolder(folder: Path) -> Path | None:
    contents = [path for path in folder.iterdir() if not is_clutter(path.name)]
    return (
        contents[0] if len(contents) == 1 and contents[0].is_dir() and not contents[0].is_symlink() else None
    )


def bot_folder(folder: Path) -> Path | None:
    """The folder with the bot.toml: this one, or the only thing in it, as when a zip has been unpacked."""
    inner: Path | None = folder
    while inner and not bot_file(inner):
        inner = only_subfolder(inner)
    return inner


def misplaced_bot_file(folder: Path) -> Path | None:
    """What was probably meant for the bot.toml, such as bot.toml.txt or src/bot.toml."""
    for inner, _, names in islice(os.walk(folder), 1000):
        for name in sorted(names):
            if re.fullmatch(r"bot\b.*\.(toml|tml)(\.\w+)?|bot\.toml\s+", name, re.IGNORECASE):
                return Path(inner, name).relative_to(folder)
    return None


def read_bot_file(folder: Path, shown_as: object) -> BotFile:
    """The bot.toml in this folder. Messages call the folder `shown_as`."""
    with at(shown_as):
        home = bot_folder(folder)
        if home is None:
            raise Refusal(why_no_bot_file(folder))
        path = bot_file(home)
    assert path
    with at(os.path.join(str(shown_as), path.relative_to(folder))):
        if not Path(os.path.realpath(path)).is_relative_to(home.resolve()):
            raise Refusal("it is a link that leads out of the bot's folder")
        table = keyed(read_toml(path))
        if forbidden := table.keys() & {"name", "dir", "limits", "env", "team", "sandbox"}:
            raise Refusal(f"only the league file can set {min(forbidden)}; a bot.toml has run and build")
        check_file_version(table)
        keys = read_settings(table, BotFileKeys)
        if keys.run is None:
            raise Refusal('it needs a line such as run = "python3 bot.py"')
        run, build = split_command("run", keys.run), split_command("build", keys.build)
        if house_level(run):
            raise Refusal("a bot.toml cannot name a house bot")
        if model_of(run):
            raise Refusal(
                "a bot.toml cannot name a model; `cardhall new-bot --language llm` writes a bot that asks one"
            )
        typed = as_typed(keys.run, keys.build)
        return BotFile(
            str(home.resolve()), run, build, typed, checked_ignore(keys.ignore), keys.language_model
        )


def checked_ignore(patterns: tuple[str, ...]) -> tuple[str, ...]:
    try:
        ignore_rules(patterns)
    except (ValueError, re.error) as error:
        raise Refusal(f"ignore: {error}") from None
    return patterns


def ignore_rules(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Says whether a path is ignored. A folder's path must end in a slash."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec  # Slow to import, and few bots need it.

    return GitIgnoreSpec.from_lines(patterns).match_file


def why_no_bot_file(folder: Path) -> str:
    found = misplaced_bot_file(folder)
    if found is None:
        return 'this folder has no bot.toml, which needs a line such as run = "python3 bot.py"'
    if found.name.lower() == "bot.toml":
        inner = quote(str(found.parent), 200)
        return f"its bot.toml is in {inner}, which has other files beside it; give that folder alone"
    return f"it has no bot.toml; rename {quote(str(found), 200)}, whose full name Windows and macOS may hide"
