"""The uploads: each is queued, then checking, and then accepted or failed. What is to do is a query."""

import json
from collections.abc import Collection
from typing import NamedTuple

from cardhall_tournament.store.contest.entrants import COUNTING_UPLOAD
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import to_json

_COLUMNS = """id, entrant_id, sha256, size, received_at, status, version,
              is_kept, choice, has_passed, is_stale, is_remote"""
_NEXT_CHOICE = "(SELECT coalesce(max(choice), 0) + 1 FROM uploads WHERE entrant_id = :entrant)"


class Upload(NamedTuple):
    id: int
    entrant_id: int
    sha256: str  # Of the archive, which is also the name of its file.
    size: int
    received_at: float
    status: str
    version: str | None
    is_kept: bool  # Its file is still there.
    choice: int
    has_passed: bool
    is_stale: bool
    is_remote: bool  # Its file is a RemoteEntry, and no archive.


class Uploads(Part):
    def _where(self, condition: str, *values: object) -> list[Upload]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM uploads WHERE {condition} ORDER BY id", values)
        return [Upload(*row) for row in rows]

    def get(self, id: int) -> Upload | None:
        return next(iter(self._where("id = ?", id)), None)

    def of(self, entrant_id: int) -> list[Upload]:
        return self._where("entrant_id = ?", entrant_id)

    def pending(self) -> list[Upload]:
        return self._where("status IN ('queued', 'checking')")

    def to_check(self) -> dict[int, Upload]:
        """By entrant, their latest choice among those that lack a verdict, or that count on a stale one."""
        is_outranked = """EXISTS (
            SELECT 1 FROM uploads AS other
            WHERE entrant_id = uploads.entrant_id AND status = 'accepted' AND choice > uploads.choice
        )"""
        found = self._where(f"status IN ('queued', 'checking') OR (is_stale AND NOT {is_outranked})")
        return {upload.entrant_id: upload for upload in sorted(found, key=lambda upload: upload.choice)}

    def counting(self) -> dict[int, Upload]:
        """By entrant."""
        found = self._where(f"id IN (SELECT {COUNTING_UPLOAD} FROM entrants)")
        return {upload.entrant_id: upload for upload in found}

    def lapsed(self) -> dict[int, Upload]:
        """By entrant, the one that would count, but that has failed since it passed."""
        counting, found = self.counting(), self._where("status = 'failed' AND has_passed")
        return {
            each.entrant_id: each
            for each in found
            if each.entrant_id not in counting or each.choice > counting[each.entrant_id].choice
        }

    def latest(self) -> dict[int, Upload]:
        """By entrant."""
        found = self._where("id IN (SELECT max(id) FROM uploads GROUP BY entrant_id)")
        return {upload.entrant_id: upload for upload in found}

    def has_remote(self) -> bool:
        return bool(self._row("SELECT 1 FROM uploads WHERE is_remote AND (has_passed OR status != 'failed')"))

    def by_status(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT status, count(*) FROM uploads GROUP BY status"))

    def checks(self, id: int) -> list[dict[str, str]]:
        return list(json.loads(self._value("SELECT checks FROM uploads WHERE id = ?", id)))

    def add(self, entrant_id: int, sha256: str, size: int, at: float, is_remote: bool = False) -> int:
        """A count says which is the later of two, since the clock may be set back."""
        query = f"""INSERT INTO uploads (entrant_id, sha256, size, received_at, is_remote, choice)
                    VALUES (:entrant, :sha256, :size, :at, :remote, {_NEXT_CHOICE})"""
        values = {"entrant": entrant_id, "sha256": sha256, "size": size, "at": at, "remote": is_remote}
        return self._db.execute(query, values).lastrowid or 0

    def choose(self, upload: Upload) -> None:
        query = f"UPDATE uploads SET choice = {_NEXT_CHOICE} WHERE id = :id"
        self._db.execute(query, {"entrant": upload.entrant_id, "id": upload.id})

    def set_checking(self, ids: Collection[int]) -> None:
        """Of those that have no verdict, the others are queued."""
        status = "CASE WHEN id IN (SELECT value FROM json_each(?)) THEN 'checking' ELSE 'queued' END"
        query = f"UPDATE uploads SET status = {status} WHERE status IN ('queued', 'checking')"
        self._db.execute(query, (to_json([*ids]),))

    def judge(self, id: int, passed: bool, version: str | None, checks: list[dict[str, str]]) -> None:
        query = """UPDATE uploads SET status = ?, has_passed = has_passed OR ?, is_stale = 0,
                   version = ?, checks = ? WHERE id = ?"""
        self._db.execute(query, ("accepted" if passed else "failed", passed, version, to_json(checks), id))

    def make_stale(self, id: int | None = None) -> None:
        """That one, or else all that have ever passed."""
        self._db.execute("UPDATE uploads SET is_stale = 1 WHERE has_passed AND id = coalesce(?, id)", (id,))

    def retry_failed(self) -> None:
        """Each entrant's latest, which may have failed for want of what the contest now has."""
        latest = "SELECT max(id) FROM uploads GROUP BY entrant_id"
        self._db.execute(f"UPDATE uploads SET is_stale = 1 WHERE status = 'failed' AND id IN ({latest})")

    def forget_file(self, upload: Upload) -> bool:
        """Whether no other upload needs the same file."""
        self._db.execute("UPDATE uploads SET is_kept = 0 WHERE id = ?", (upload.id,))
        return not self._where("sha256 = ? AND is_kept", upload.sha256)
