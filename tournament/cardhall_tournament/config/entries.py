"""A league's folder of entries. Whatever may be somebody's entry is accounted for."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.bot_file import bot_folder, is_clutter, misplaced_bot_file, why_no_bot_file
from cardhall_tournament.config.entrants import archive_stem, from_path
from cardhall_tournament.config.league import BotSpec, Limits, is_plain_text

_OTHER_ARCHIVES = (".7z", ".rar", ".gz", ".zst")


class Entries(NamedTuple):
    bots: list[BotSpec]
    not_entered: dict[str, str]  # Folders that hold no bot, with the cause. They do not stop the league.


def composed(name: str) -> str:
    """Names go into the seeds, and macOS may write é as an e and an accent."""
    return unicodedata.normalize("NFC", name)


def read_entries(folder: Path, limits: Limits, known: Sequence[str], warn: Callable[[str], None]) -> Entries:
    """`known` are the paths that the league file names for some other use."""
    paths = [
        path for path in sorted(folder.iterdir()) if not (path.name.startswith(".") or is_clutter(path.name))
    ]
    unpacked = {path.name for path in paths if os.path.isdir(path) and _holds_a_bot(path)}
    stems = Counter(archive_stem(path.name) for path in paths if not os.path.isdir(path))
    entries = Entries([], {})
    for path in paths:
        shown, stem = quote(str(path), 300), archive_stem(path.name)
        bot = BotSpec(name=composed(path.name), is_named=True, limits=limits)
        if not is_plain_text(path.name) or not path.name.strip():
            entries.not_entered[ascii(path.name)] = (
                "its name is blank, is not UTF-8, or has a control character"
            )
        elif path.name in unpacked:
            entries.bots.append(from_path(bot, path))
        elif os.path.isdir(path):
            is_known = any(Path(each).is_relative_to(os.path.realpath(path)) for each in known)
            if not is_known and not stems[path.name]:
                _enter_its_archive(bot, path, entries)
        elif stem in unpacked:
            warn(f"{shown} is passed over, since the folder of that name is the entry")
        elif stem:
            has_own_name = stems[stem] == 1 and stem.strip()
            entries.bots.append(from_path(replace(bot, name=composed(stem)) if has_own_name else bot, path))
        elif path.suffix.lower() in _OTHER_ARCHIVES and path.stem not in unpacked:
            entries.not_entered[composed(path.stem)] = f"{shown} is neither a zip nor a tar file"
        elif not os.path.exists(path):
            entries.not_entered[bot.name] = f"{shown} is a link that leads nowhere"
        else:
            warn(f"{shown} is not entered: an entry is a folder, a zip or a tar file")
    return entries


def _enter_its_archive(bot: BotSpec, folder: Path, entries: Entries) -> None:
    """Moodle's bulk download has a folder for each student, with the files that they handed in."""
    names = [name for name in sorted(os.listdir(folder)) if archive_stem(name) and not is_clutter(name)]
    if len(names) == 1:
        entries.bots.append(from_path(bot, folder / names[0]))
    else:
        why = f"it has {len(names)} archives; keep one" if names else why_no_bot_file(folder)
        entries.not_entered[bot.name] = f"{folder}: {why}"


def _holds_a_bot(folder: Path) -> bool:
    try:
        return bool(bot_folder(folder) or misplaced_bot_file(folder))
    except OSError:
        return True  # Reading it will then give the cause.


def with_entries(listed: list[BotSpec], entries: Entries) -> Entries:
    """A [[bot]] whose dir is an entry stands for it, so that one entry can have its own env and limits."""
    names = {entry.source: entry.name for entry in entries.bots}
    bots = [
        replace(bot, name=names[bot.source], is_named=True)
        if bot.source in names and not bot.is_named
        else bot
        for bot in listed
    ]
    sources = {bot.source for bot in listed if bot.source}
    for entry in entries.bots:
        if not any(Path(source).is_relative_to(entry.source) for source in sources):
            name = _unused(entry.name, {bot.name for bot in bots})
            bots.append(entry if name == entry.name else replace(entry, name=name, clashes_with=entry.name))
    playing = {bot.name for bot in bots}
    return Entries(bots, {_unused(name, playing): why for name, why in entries.not_entered.items()})


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "#2"
    return name
