"""Text for the report: other people's made fit to show, and figures in words."""

from collections.abc import Mapping
from hashlib import sha256
from urllib.parse import quote_plus

from cardhall_tournament.report.standings import ENDLESS, Standing, open_gain
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.store.history import PastRating
from cardhall_tournament.text import elo, printable

# For each kind of fault: one of them, several of them, and what the bot did.
FAULTS = {
    "start": ("failure to start", "failures to start", "failed to start"),
    "timeout": ("timeout", "timeouts", "ran out of time"),
    "crash": ("crash", "crashes", "crashed"),
    "memory": ("memory overrun", "memory overruns", "went over its memory limit"),
    "illegal": ("illegal move", "illegal moves", "made an illegal move"),
    "protocol": ("malformed reply", "malformed replies", "sent a malformed reply"),
    "absent": ("game missed", "games missed", "was not connected for the final"),
    "retired": (
        "game forfeited unplayed after ten faults in a row",
        "games forfeited unplayed after ten faults in a row",
        "was not started, having faulted in each of its first ten games",
    ),
}
_NONE = "\N{EN DASH}"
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
    return ", ".join(f"{kinds[kind]:,} {FAULTS[kind][kinds[kind] != 1]}" for kind in order)


def fault_deed(kind: str) -> str:
    """What the bot did. A record from a file may have a kind that is unknown here."""
    return FAULTS[kind][2] if kind in FAULTS else f"faulted ({clip(kind)})"


def span(low: float, high: float, open_end: str | None) -> str:
    if open_end:
        return f"at least {elo(low)}" if open_end == "high" else f"at most {elo(high)}"
    if (low, high) == (-ENDLESS, ENDLESS):
        return "unbounded"
    return "fixed at 0" if low == high == 0 else f"{elo(low)} to {elo(high)}"


def interval(bot: Standing | PastRating) -> str:
    return span(bot.rating_low, bot.rating_high, bot.open_end)


def rating(bot: Standing) -> str:
    return elo(bot.rating) if bot.games and abs(bot.rating) != ENDLESS else _NONE


def score(bot: Standing) -> str:
    return f"{bot.score:.1%}" if bot.games else _NONE


def gain(verdict: Verdict) -> str:
    ends = span(verdict.gain_low, verdict.gain_high, open_gain(verdict))
    if abs(verdict.gain) == ENDLESS and open_gain(verdict):
        return f"{ends} Elo, with 95% confidence"
    return f"{elo(verdict.gain)} Elo (95% interval {ends})"


def gain_sentence(verdict: Verdict) -> str:
    """The gain, and how it goes with the verdict."""
    if not verdict.games:
        return "A copy gains nothing." if verdict.reason == "identical" else "No game has been played."
    method = "For whole games, as estimated from paired rounds, the" if verdict.by_rounds else "The"
    text = f"{method} candidate's gain is {gain(verdict)}."
    if verdict.reason == "bound" and abs(verdict.gain) != ENDLESS:
        bent = "high" if verdict.verdict == "yes" else "low"
        return f"{text} A gate stops on a run of strong evidence, so this tends to be a little {bent}."
    if verdict.reason not in ("max-deals", "stopped"):
        return text
    if verdict.gain_high < verdict.elo0 or verdict.gain_low > verdict.elo1:
        answer = "no" if verdict.gain_high < verdict.elo0 else "yes"
        text += f" That points to a {answer}, but the test needs more evidence than an interval does."
    higher = "A higher --max-deals, or --max-games in a tuning,"
    how = higher if verdict.reason == "max-deals" else "The same command"
    return f"{text} The gate ended before it reached either bound. {how} carries on."


def amounts(usage: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {round(amount, 4):,}" for name, amount in usage.items())


def luck_words(row: Standing) -> str:
    """For a row that has its luck."""
    assert isinstance(row.luck, float)
    cards = f"{'gave' if row.luck >= 0 else 'cost'} it {100 * abs(row.luck):.1f} percentage points"
    return f"scored {row.raw_score:.1%} as played, and the cards {cards}"
