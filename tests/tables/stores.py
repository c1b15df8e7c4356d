"""Stores of tables in SQLite, as the tests make them and look into them."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

_FORMAT_1 = Path(__file__).with_name("format_1.sql").read_text()
FORMAT_1_KEY = re.search(r"The key of seat 0 is (\S+)", _FORMAT_1)[1]


def sql(file, statement, *values):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def write_format_1(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(_FORMAT_1)
    # Yesterday, so that its table has been left and has not expired.
    sql(file, "UPDATE cardhall_tables SET seen_at = ?", time.time() - 86400)
