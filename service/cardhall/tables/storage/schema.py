"""The store's SQL tables. A release that changes them, or `Setup`, raises the version and migrates."""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT_VERSION = 2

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
    Column("created_at", Double, nullable=False, index=True),
    # When a player was last there. The clock and the expiry go by it.
    Column("seen_at", Double, nullable=False, index=True),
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
    Column("serial", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("table_id", ForeignKey(tables.c.id, ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),  # From 0.
    Column("kind", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("seat", Integer),
    Column("move", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("key_hash", Text, nullable=False),
    UniqueConstraint("table_id", "number"),
    sqlite_autoincrement=True,
)
