"""A server as processes: its start and stop, and its workers."""
