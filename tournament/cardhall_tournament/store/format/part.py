"""What the parts of a store have in common."""

import sqlite3
from typing import Any


class Part:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _row(self, query: str, *values: object) -> Any:
        return self._db.execute(query, values).fetchone()

    def _value(self, query: str, *values: object) -> Any:
        return self._row(query, *values)[0]
