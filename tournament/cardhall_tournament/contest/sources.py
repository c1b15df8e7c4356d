"""The uploads that count, unpacked under their entrants' names, for a tool that compares source text."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from cardhall_tournament.config.bot_file import bot_folder
from cardhall_tournament.contest.disk import upload_path
from cardhall_tournament.contest.final import final_league
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.text import say
from cardhall_tournament.versions.archives import unpack_archive
from cardhall_tournament.versions.unpacking import scratch_folder

# What Windows or a path cannot have in a name, and what a tool would take for a flag or a hidden folder.
_UNFIT = re.compile(r'[\\/:*?"<>|]|^[-.]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)


def _unpacked(store: ContestStore, folder: Path) -> Iterator[tuple[str, Path]]:
    """Each with a name for its folder, and the bot's files, which last until the next is asked for."""
    state, taken = State(store), set[str]()
    league = final.league if (final := state.final) else final_league(store, state.contest, folder)
    for bot in sorted(league.bots if league else (), key=lambda bot: bot.name):
        if not ((entrant := store.entrants.named(bot.name)) and entrant.is_active):
            continue
        if bot.remote:
            say(f"{bot.name} is a remote entry, and so has no source here")
            continue
        name = _UNFIT.sub("_", bot.name).encode()[:200].decode(errors="ignore")
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        with scratch_folder() as scratch:
            (draft := scratch / "bot").mkdir()
            archive = upload_path(folder, Path(bot.source).name)
            unpack_archive(str(archive), draft, state.contest.league.archive_mb << 20, Stop())
            yield name, bot_folder(draft) or draft


def write_folders(store: ContestStore, folder: Path, target: Path) -> int:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise Refusal(f"{target} is in the way, and is left as it was; give --to a new or empty folder")
    target.mkdir(0o700, parents=True, exist_ok=True)
    return len([shutil.move(files, target / name) for name, files in _unpacked(store, folder)])


def write_zip(store: ContestStore, folder: Path, target: Path) -> None:
    """Without links, which would only repeat a file."""
    with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as zip:
        for name, files in _unpacked(store, folder):
            for path in sorted(files.rglob("*")):
                if path.is_file() and not path.is_symlink():
                    zip.write(path, f"{name}/{path.relative_to(files)}".encode(errors="replace").decode())
