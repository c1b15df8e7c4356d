"""The tables that one process has in use, and the work on them that no call asks for."""
