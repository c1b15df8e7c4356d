"""A bot that plays from a copy: an archive, a commit, or any bot in the sandbox."""

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from msgspec.structs import replace

from cardhall_tournament.config.bot_file import only_subfolder, read_bot_file
from cardhall_tournament.config.commands import MODEL_PREFIX, path_candidates
from cardhall_tournament.config.entrants import COMMIT_PREFIX
from cardhall_tournament.config.league import KEY_VARIABLE, BotSpec, League
from cardhall_tournament.config.reading import at
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import is_within
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.archives import unpack_archive
from cardhall_tournament.versions.commits import write_commit
from cardhall_tournament.versions.in_place import Hasher, outside_files
from cardhall_tournament.versions.members import folder_members
from cardhall_tournament.versions.unpacking import remove, unpack
from cardhall_tournament.versions.version import MAX_BYTES, Contents, Digests, settings_of

COPIES = "bots"
_MODEL_START_MS = 600_000
_RENAMING = threading.Lock()


def program_in(folder: str | Path, bot: BotSpec, league: League) -> Program:
    """With the commands that the bot was given, or else those of the folder's bot.toml."""
    given = Program(
        dir=str(folder),
        run=bot.run,
        build=bot.build or (),
        as_typed=bot.as_typed,
        env=bot.env | ({KEY_VARIABLE: bot.api_key.secret} if bot.api_key else {}),
        limits=bot.limits,
        has_folder=bool(bot.source),
        ignore=bot.ignore,
        is_trusted=not is_sandboxed(bot, league),
    )
    if bot.model:
        return _asking_model(replace(given, run=(MODEL_PREFIX + bot.model,)))
    if bot.run:
        return given
    file = read_bot_file(Path(folder), bot.source)
    program = replace(
        given,
        dir=file.home,
        run=file.run,
        build=file.build if bot.build is None else bot.build,
        as_typed=f"{bot.as_typed} {file.as_typed}",
        ignore=(*file.ignore, *bot.ignore),
    )
    return _asking_model(program) if file.asks_model and program.is_trusted and not bot.is_upload else program


def _asking_model(program: Program) -> Program:
    """A provider's queue is no fault of the bot's, and nor is a start beside dozens of others."""
    limits = replace(program.limits, move_ms=0, start_ms=max(program.limits.start_ms, _MODEL_START_MS))
    return replace(program, asks_model=True, limits=limits)


def is_sandboxed(bot: BotSpec, league: League) -> bool:
    return league.sandbox and not bot.is_trusted


def is_copied(bot: BotSpec, league: League) -> bool:
    return is_sandboxed(bot, league) or (bool(bot.source) and not os.path.isdir(bot.source))


def copy_bot(bot: BotSpec, league: League, copies: Path, hasher: Hasher) -> tuple[Program, Contents]:
    """Keeps its files in `copies`, under the version's name. A copy that is there is left as it is."""
    draft = copies / f".draft-{threading.current_thread().name}"
    remove(draft)
    draft.mkdir()
    try:
        if os.path.isdir(bot.source) or not bot.source:
            program, digests = _from_folder(bot, league, draft, hasher.stop)
        else:
            program, digests = _from_archive(bot, league, draft, hasher.stop)
        if program.is_trusted:
            digests |= outside_files(program, hasher)
        contents = Contents(settings_of(bot, program, league), digests)
        home = copies / contents.sha256
        with _RENAMING:
            if not home.exists():
                os.rename(program.dir, home)
    finally:
        remove(draft)
    run, build = (
        tuple(_from_here(word, bot.source) for word in each) for each in (program.run, program.build)
    )
    return replace(program, dir=str(home), is_copy=True, run=run, build=build), contents


def _from_here(word: str, source: str) -> str:
    """A command may name the bot's own files by their absolute paths."""
    return "." + word.removeprefix(source) if word.startswith(source + "/") else word


def _from_folder(bot: BotSpec, league: League, draft: Path, stop: Stop) -> tuple[Program, Digests]:
    if not bot.source:
        raise Refusal("a sandboxed bot needs a folder of its own, as its dir")
    program = program_in(bot.source, bot, league)
    if league.file and is_within(league.file, [program.dir]):
        raise Refusal("a sandboxed bot's dir may not hold the league file")
    if any(other.source.startswith(program.dir + "/") for other in league.bots):
        raise Refusal("a sandboxed bot's dir may not hold another bot's")
    with at(bot.source):
        return replace(program, dir=str(draft)), unpack(folder_members(program.dir), draft, MAX_BYTES, stop)


def _from_archive(bot: BotSpec, league: League, draft: Path, stop: Stop) -> tuple[Program, Digests]:
    most_bytes = league.archive_mb << 20
    with at(bot.source), _archive_file(bot, most_bytes) as file:
        digests = unpack_archive(file, draft, most_bytes, stop)
    # If the league file gives its commands, no bot.toml marks its folder.
    top = only_subfolder(draft) if bot.run else None
    named = {name.partition("/")[0] for name in path_candidates(bot.run + (bot.build or ()))}
    program = program_in(top if top and top.name not in named else draft, bot, league)
    depth = len(Path(program.dir).relative_to(draft).parts)
    return program, {name.split("/", depth)[-1]: digest for name, digest in digests.items()}


@contextmanager
def _archive_file(bot: BotSpec, most_bytes: int) -> Iterator[str]:
    if bot.source.startswith(COMMIT_PREFIX):
        with NamedTemporaryFile() as tar:
            write_commit(bot.source, bot.dir, tar)
            yield tar.name
        return
    status = os.stat(bot.source)
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("it is neither a folder, a zip nor a tar file")
    if status.st_size > most_bytes:
        raise Refusal(f"it is larger than {most_bytes >> 20:,} MiB")
    yield bot.source
