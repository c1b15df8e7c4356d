"""A server as processes: its start and stop, its workers and its log."""
