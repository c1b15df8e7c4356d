"""A table as plain data, and its messages. Nothing here stores, or reads a clock."""
