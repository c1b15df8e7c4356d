"""How a moment is spelt in records and responses."""

from datetime import UTC, datetime


def rfc_3339(seconds: float) -> str:
    """For seconds since 1970. It is in UTC, and to the millisecond."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
