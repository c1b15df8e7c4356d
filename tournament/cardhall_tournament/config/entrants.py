"""The ways to name a bot: a command line, a folder, an archive, a commit, a house bot or a language model."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from os.path import isdir, isfile
from pathlib import Path

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.commands import house_level, model_of, split_command
from cardhall_tournament.config.league import BotSpec, Limits, is_plain_text
from cardhall_tournament.config.reading import at

COMMIT_PREFIX = "git:"
# Canvas and browsers number a second bot.tar.gz as bot.tar-1.gz or bot.tar (1).gz.
_ARCHIVE = re.compile(
    r"(.+?)\.(zip|tar|tgz|tbz2?|txz|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz))", re.IGNORECASE | re.DOTALL
)


def archive_stem(name: str) -> str | None:
    """ana, for ana.zip or ana.tar.gz. None for what is not named as an archive."""
    parts = _ARCHIVE.fullmatch(name)
    return parts and parts[1]


def from_path(bot: BotSpec, path: Path) -> BotSpec:
    """The bot with this folder or archive as its source."""
    return replace(bot, source=os.path.realpath(path))


def from_commit(bot: BotSpec, text: str, repository: Path) -> BotSpec:
    return replace(bot, source=text, dir=str(repository.resolve()))


def name_of(text: str, home: Path = Path()) -> str:
    """A bot is named by its text, unless that is a path such as . or ../ which leaves its folder unnamed."""
    path = Path(text).parent if Path(text).name.lower() == "bot.toml" else Path(text)
    if not text or path.name not in ("", "..") or not isdir(home / path):
        return text
    name = (home / path).resolve().name
    return name if name.strip() and is_plain_text(name) else text


def name_among(text: str, names: Collection[str]) -> str:
    """For a flag that picks one of a run's bots, so that . serves there too."""
    return text if text in names else name_of(text)


def from_words(texts: Sequence[str], limits: Limits) -> tuple[BotSpec, ...]:
    """A `BOT` on the command line has one of these forms.

    - `mybot`: A folder with a `bot.toml`.
    - `ana.zip`, `ben.tar.gz`: A zip or a tar file of such a folder. Its name may also end in `.tar`, `.tgz`,
      `.tar.bz2` or `.tar.xz`.
    - `git:main`: The current folder, as it is in that commit.
    - `git:v1.2:bots/gin`: A folder of a commit, by its path from the repository's top.
    - `"python3 bot.py --depth 3"`: A command line, which runs in the current folder.
    - `house:random`, `house:simple`, `house:expert`: A house bot.
    - `llm:MODEL`: A language model.

    A bot's name is that text, but one that is given as `.`, `..` or the like is named after its folder. A
    name that comes again gets `#2`, `#3` and so on.
    """
    seen: Counter[str] = Counter()
    bots = []
    for text in texts:
        name = name_of(text)
        seen[name] += 1
        name = name if seen[name] == 1 else f"{name}#{seen[name]}"
        bots.append(_from_word(BotSpec(name=name, limits=limits), text))
    return tuple(bots)


def _from_word(bot: BotSpec, text: str) -> BotSpec:
    if isdir(text) or (archive_stem(text) and (isfile(text) or " " not in text)):
        return from_path(bot, Path(text))
    if isfile(text) and Path(text).name.lower() == "bot.toml":
        return from_path(bot, Path(text).parent)
    if text.startswith(COMMIT_PREFIX):
        return from_commit(bot, text, Path.cwd())
    with at(f"bot {quote(bot.name)}"):
        run = (text,) if isfile(text) else split_command("its command", text)
        if level := house_level(run):
            return BotSpec(name=bot.name, house=level)
        if model := model_of(run):
            return replace(bot, model=model, is_named=True, is_trusted=True)
    return replace(bot, run=run, as_typed=text, dir=str(Path.cwd()))
