"""The store's SQL tables. A release that changes them, or `Setup`, raises the version and migrates."""

import time

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT_VERSION = 3
NO_CHANGE = -1  # As the number of a notice.
NEW_RESULT = "result"  # As its table.

_Serial = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData()
formats = Table(
    "cardhall_format", metadata, Column("version", Integer, primary_key=True, autoincrement=False)
)
# Times are seconds since 1970.
tables = Table(
    "cardhall_tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("setup", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    # When a player was last there, or the game ended. The expiry goes by it.
    Column("seen_at", Double, nullable=False, index=True),
    # The rest is its `Summary`, which is written with any change that it would not serve.
    Column("status", Text),
    Column("due_at", Double, index=True),
    # One table of a pool is open at a time, or two players could each wait for the other.
    Column("open_pool", Text, index=True, unique=True),
    Column("listed", LargeBinary),
    Index("ix_cardhall_tables_newest", "created_at", "id"),
    Index("ix_cardhall_tables_newest_by_status", "status", "created_at", "id"),
)
# Who has lately made tables without a token. The rows are soon deleted.
creations = Table(
    "cardhall_creations",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("at", Double, nullable=False),
)
changes = Table(
    "cardhall_changes",
    metadata,
    # Over all tables, and never used twice, so that a process on SQLite can ask what is new.
    Column("serial", _Serial, primary_key=True),
    Column("table_id", ForeignKey(tables.c.id, ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),  # From 0.
    Column("kind", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("seat", Integer),
    Column("move", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("key_hash", Text, nullable=False),
    Column("player", Text, nullable=False, server_default=""),
    Column("downtime", Double, nullable=False, server_default="0"),
    Column("acting", Integer),  # One bit for each seat that may move after it.
    UniqueConstraint("table_id", "number"),
    sqlite_autoincrement=True,
)
# Each player's tables. Two of a table's columns are repeated, so that one index serves a page of them.
players = Table(
    "cardhall_players",
    metadata,
    Column("table_id", ForeignKey(tables.c.id, ondelete="CASCADE"), primary_key=True),
    Column("player", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Index("ix_cardhall_players_newest", "player", "created_at", "table_id"),
    Index("ix_cardhall_players_newest_by_status", "player", "status", "created_at", "table_id"),
)
# Where a call of FindTable was seated, so that it is seated once however often it is sent.
tickets = Table(
    "cardhall_tickets",
    metadata,
    Column("ticket", Text, primary_key=True),
    Column("table_id", ForeignKey(tables.c.id, ondelete="CASCADE"), nullable=False, index=True),
)
results = Table(
    "cardhall_results",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("table_id", ForeignKey(tables.c.id, ondelete="CASCADE"), nullable=False, unique=True),
    Column("result", LargeBinary, nullable=False),  # A TableResult.
)
# These two have one row each.
last_result = Table("cardhall_last_result", metadata, Column("number", BigInteger, nullable=False))
uptime = Table(
    "cardhall_uptime",
    metadata,
    Column("alive_at", Double, nullable=False),  # When a server last said that it runs.
    Column("downtime", Double, nullable=False),  # The seconds of all outages.
)
# The processes that have streams open, and the seats that those are for.
workers = Table(
    "cardhall_workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("alive_at", Double, nullable=False),
)
streams = Table(
    "cardhall_streams",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("worker", ForeignKey(workers.c.id, ondelete="CASCADE"), primary_key=True, index=True),
)
# News that is no change: of a table's streams, its deletion, or a new result. The rows are soon deleted.
notices = Table(
    "cardhall_notices",
    metadata,
    Column("serial", _Serial, primary_key=True),
    Column("table_id", Text, nullable=False),
    Column("number", Integer, nullable=False, default=NO_CHANGE),
    Column("at", Double, nullable=False, default=time.time),
    sqlite_autoincrement=True,
)
