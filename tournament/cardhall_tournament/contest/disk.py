"""The files of a contest's folder, and the room that they may take.

- `contest.sqlite`: The entrants, the keys, the final's seed and the ladder's games. It is kept to
  `replays_mb`.
- `uploads/`: Each upload as it came, named by its SHA-256. An entrant may have 25 times `upload_mb`. Of their
  uploads that never passed, the last three are kept.
- `bots/`, `libraries/`: The built versions that are playing. Cardhall deletes one when it stops playing, and
  keeps the upload.
- `logs/`: What each bot wrote on the ladder, up to 4 MiB for each.
- `similar/`: The rounds that tell which entries play alike, which take some tens of kilobytes for each
  version.
- `final/`: The final, as a run's folder. `export`, `transcript` and `report` work on it.

Only the organiser can read these, and the sandbox hides the whole folder and the roster from the bots. When
less than 500 MB of the disk is free, or a twentieth of a small one, the ladder waits and uploads are refused.
Both go on by themselves when there is room.
"""

import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO

from cardhall_tournament.config.league import BotSpec, League
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.likeness.gauntlet import FOLDER as SIMILAR
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import CONTEST_FILE, ContestStore, opened
from cardhall_tournament.store.contest.uploads import Upload
from cardhall_tournament.versions.copies import COPIES
from cardhall_tournament.versions.libraries import LIBRARIES

UPLOADS = "uploads"
FINAL = "final"
ENTRANT_UPLOADS = 25  # One entrant's files may come to so many uploads of the largest size.
_FAILED_KEPT = 3


def make_private(folder: Path) -> None:
    """A folder that was there already may hold anything else, so only our own parts of it are closed."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for part in *(folder / name for name in (UPLOADS, COPIES, LIBRARIES, "logs", SIMILAR)), *finals(folder):
        part.mkdir(0o700, exist_ok=True)
        part.chmod(0o700)


def served(folder: Path) -> AbstractContextManager[ContestStore]:
    if not (folder / CONTEST_FILE).exists():
        raise Refusal(
            f"{folder} holds no contest that has been served; give the --out that it was served with"
        )
    return opened(folder)


def finals(folder: Path) -> list[Path]:
    """The latest first. Those of a contest that was opened again are kept under a number."""
    numbered = [path for path in folder.glob(f"{FINAL}-*") if path.name.partition("-")[2].isdecimal()]
    numbered.sort(key=lambda path: -int(path.name.partition("-")[2]))
    return [path for path in (folder / FINAL, *numbered) if path.is_dir()]


def upload_path(folder: Path, sha256: str) -> Path:
    return folder.resolve() / UPLOADS / sha256


def bot_of(entrant: Entrant, upload: Upload, league: League, folder: Path) -> BotSpec:
    source = str(upload_path(folder, upload.sha256))
    return BotSpec(
        name=entrant.name,
        is_named=True,
        team=entrant.team,
        source=source,
        limits=league.limits,
        is_upload=True,
        remote=entrant.id if upload.is_remote else 0,
    )


def check_is_there(bot: BotSpec) -> None:
    if not os.access(bot.source, os.R_OK):
        raise Failure(f"the upload of {bot.name} cannot be read at {bot.source}")


def keep_upload(draft: IO[bytes], path: Path) -> None:
    """Once this returns, the file outlasts a power cut."""
    draft.flush()
    os.fsync(draft.fileno())
    with suppress(FileExistsError):
        os.link(draft.name, path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def drop_old_failures(store: ContestStore, entrant_id: int, folder: Path) -> None:
    """Call it in a transaction. An upload that has passed is never dropped, as it may be disputed."""
    kept = [each for each in store.uploads.of(entrant_id) if each.is_kept]
    failed = [each for each in kept if each.status == "failed" and not each.has_passed]
    for upload in failed[:-_FAILED_KEPT]:
        if store.uploads.forget_file(upload):
            upload_path(folder, upload.sha256).unlink(missing_ok=True)
