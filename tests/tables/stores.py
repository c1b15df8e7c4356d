"""Stores of tables in SQLite, as the tests make them and look into them."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

FORMAT_1, FORMAT_2, FORMAT_3 = _DUMPS = [
    Path(__file__).with_name(f"format_{n}.sql").read_text() for n in "123"
]
FORMAT_1_KEY, FORMAT_2_KEY, FORMAT_3_KEY = (
    re.search(r"The key of seat . is (\S+)", each)[1] for each in _DUMPS
)


def sql(file, statement, *values):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def write_store(file, dump):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(dump)
    # Yesterday, so that its table has been left and has not expired.
    sql(file, "UPDATE cardhall_tables SET seen_at = ?", time.time() - 86400)


def lose_last_change(file, table):
    last = "SELECT max(serial) FROM cardhall_changes WHERE table_id = ?"
    sql(file, f"DELETE FROM cardhall_changes WHERE serial = ({last})", table)
