"""The last step of the migration from version 1, which counted other files than we do, and took no SHA-256.

It needs a bot's files, so it is done once for each bot, when a run first reads them.
"""

import json
import os
import sqlite3
from pathlib import Path

from cardhall_tournament.config.bot_file import is_clutter
from cardhall_tournament.process.diagnosis import find_program
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import is_within
from cardhall_tournament.store.format.schema import to_json
from cardhall_tournament.store.format.values import Meta, Stored
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.version import Contents, Version, differing


class FirstRelease:
    last_written = Stored[float](0.0, "last_written_as_version_1")
    outputs = Stored[dict[str, list[str]]]({}, "written")  # By bot, the files that were taken for its output.

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self.meta = db, Meta(db)

    def hash_versions(self, field: Field) -> None:
        """An old version that differs only in which files count gets the new hash, and keeps its games."""
        query = """SELECT id, name, settings, files FROM versions
                   WHERE name NOT IN (SELECT name FROM versions WHERE sha256 IS NOT NULL)"""
        for id, name, *stored in self._db.execute(query).fetchall():
            if isinstance(now := field.versions.get(name), Version):
                outputs = self.outputs.get(name, [])
                old, contents = Contents(*map(json.loads, stored)), field.count_as_outputs(now, outputs)
                changed = {
                    file: "as it was"
                    for file in differing(old.files, contents.files)
                    if file not in outputs and self._has_changed(file, old, now)
                }
                old = old._replace(files=contents.files | changed)
                query = "UPDATE versions SET files = ?, sha256 = ? WHERE id = ?"
                self._db.execute(query, (to_json(old.files), old.sha256, id))

    def _has_changed(self, file: str, old: Contents, now: Version) -> bool:
        bot = now.program
        if not isinstance(bot, Program):
            return True
        path = os.path.normpath(os.path.join(bot.dir, file))
        is_inside = is_within(path, [bot.dir])
        if file.endswith("/") or (bot.is_copy and os.path.realpath(path) != path):
            return False
        if file not in now.contents.files:  # Either it has gone, or it no longer counts.
            return is_inside and not os.path.lexists(path) and not any(map(is_clutter, file.split("/")))
        if file in old.files or (bot.has_folder and is_inside and not _is_in_environment(path, bot)):
            return True
        # That release did not look at this file, so only its time can tell.
        path = path if os.path.exists(path) else find_program(bot, file, None) or path
        return not bot.is_copy and os.path.getmtime(path) > self.last_written


def _is_in_environment(path: str, bot: Program) -> bool:
    return any(
        (folder / "pyvenv.cfg").exists() for folder in Path(path).parents if folder.is_relative_to(bot.dir)
    )
