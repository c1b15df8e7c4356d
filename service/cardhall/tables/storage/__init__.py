"""The tables' database, SQLite or PostgreSQL. All their SQL is here."""
