"""Text for the report: other people's made fit to show, and figures in words."""

from hashlib import sha256
from urllib.parse import quote_plus

from cardhall_tournament.report.standings import Standing
from cardhall_tournament.text import elo, printable

# For each kind of fault: one of them, several of them, and what the bot did.
_FAULTS = {
    "start": ("failure to start", "failures to start", "failed to start"),
    "timeout": ("timeout", "timeouts", "ran out of time"),
    "crash": ("crash", "crashes", "crashed"),
    "memory": ("memory overrun", "memory overruns", "went over its memory limit"),
    "illegal": ("illegal move", "illegal moves", "made an illegal move"),
    "protocol": ("malformed reply", "malformed replies", "sent a malformed reply"),
    "retired": (
        "game forfeited unplayed after ten faults in a row",
        "games forfeited unplayed after ten faults in a row",
        "was not started, having faulted in each of its first ten games",
    ),
}
_LONGEST_KEY = 60  # In an address. A report has thousands of links to bots.


def clip(text: str, most: int = 80) -> str:
    """Printable, and cut in the middle, since long names tend to differ at their ends."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bot_key(name: str) -> str:
    """A bot in a link: its name, unless that is long or cannot be shown as it is."""
    if printable(name) == name and len(quote_plus(name)) <= _LONGEST_KEY:
        return name
    return sha256(name.encode(errors="replace")).hexdigest()[:12]


def tally(kinds: dict[str, int]) -> str:
    """Faults in words. The games that a retired bot never played come last, as they follow from the rest."""
    order = sorted(kinds, key=lambda kind: kind == "retired")
    return ", ".join(f"{kinds[kind]:,} {_FAULTS[kind][kinds[kind] != 1]}" for kind in order)


def fault_deed(kind: str) -> str:
    """What the bot did. A record from a file may have a kind that is unknown here."""
    return _FAULTS[kind][2] if kind in _FAULTS else f"faulted ({clip(kind)})"


def interval(bot: Standing) -> str:
    if bot.rating_low == bot.rating_high == 0:
        return "fixed at 0"
    if bot.open_end:
        return (
            f"at least {elo(bot.rating_low)}" if bot.open_end == "high" else f"at most {elo(bot.rating_high)}"
        )
    return f"{elo(bot.rating_low)} to {elo(bot.rating_high)}"
