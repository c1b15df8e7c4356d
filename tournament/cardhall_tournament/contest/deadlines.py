"""The deadline and the entrants' extensions, as the organiser's files and page set them."""

import secrets
import time
from datetime import UTC, datetime, timedelta, timezone

from cardhall.engine.errors import quote
from cardhall_tournament.config.league import League, RosterRow
from cardhall_tournament.config.reading import at
from cardhall_tournament.contest.contest_file import Contest, moment
from cardhall_tournament.contest.roster import DEADLINE, tidy_team
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import ContestStore

_TYPING_SECONDS = 60


def in_utc(deadline: float) -> str:
    return datetime.fromtimestamp(deadline, UTC).isoformat(timespec="seconds")


def check_deadline(contest: Contest, old: Contest | None, saved_at: float) -> None:
    """A slip in the year would start the final at once, and reveal its seed."""
    is_new = not old or old.deadline != contest.deadline
    if is_new and contest.deadline and contest.deadline < min(saved_at, time.time()) - _TYPING_SECONDS:
        raise Refusal(
            "its deadline is in the past; to close the contest now, start the final on the organiser's page"
        )


def follow_deadline(store: ContestStore, contest: Contest) -> None:
    """Puts the file's deadline in force. One that is still ahead opens a closed contest again."""
    state = State(store)
    state.set_deadline(contest.deadline)
    if state.has_final and (contest.deadline or 0) > time.time():
        reopen(store, contest, contest.deadline)


def follow_extensions(
    store: ContestStore, contest: Contest, roster: list[RosterRow], before: list[Entrant]
) -> None:
    """A cell that has changed replaces what the page has set."""
    state, cells = State(store), {each.id: each.columns.get(DEADLINE, "") for each in before}
    for row in roster:
        entrant = store.entrants.named(row.name)
        assert entrant
        if (text := tidy_team(row.columns.get(DEADLINE, ""))) != tidy_team(cells.get(entrant.id, "")):
            with at(f"{contest.roster_file}: the deadline of {quote(row.name)}"):
                deadline = _read_extension(text, contest) if text else None
                is_past = deadline and deadline < time.time() - _TYPING_SECONDS
                if is_past and not state.is_closed:
                    raise Refusal(f"{quote(text)} is in the past")
                if deadline and not is_past and state.has_final:
                    raise Refusal("the final has begun, so give this extension on your page")
            extend(store, entrant, deadline)


def _read_extension(text: str, contest: Contest) -> float:
    """What it leaves out, its time of day or its time zone, is as in the file's deadline."""
    try:
        typed = datetime.fromisoformat(text)
    except ValueError:
        raise Refusal(
            f"write {quote(text)} like 2027-03-03 or 2027-03-03 17:00, with the year first"
        ) from None
    if typed.tzinfo is None and contest.deadline and contest.utc_offset is not None:
        zone = timezone(timedelta(seconds=contest.utc_offset))
        usual = datetime.fromtimestamp(contest.deadline, zone)
        typed = typed if ":" in text else datetime.combine(typed, usual.time())
        # If it is this machine's own zone, then we know when its clocks change.
        typed = (
            typed.astimezone()
            if usual.astimezone().utcoffset() == usual.utcoffset()
            else typed.replace(tzinfo=zone)
        )
    return moment(typed).timestamp()


def extend(store: ContestStore, entrant: Entrant, deadline: float | None) -> None:
    if deadline != entrant.extension:
        store.entrants.set_extension(entrant.id, deadline)
        store.log(
            f"gave an extension until {in_utc(deadline)} to" if deadline else "ended the extension of",
            entrant.name,
        )


def reopen(store: ContestStore, contest: Contest, deadline: float | None) -> None:
    state = State(store)
    state.set_deadline(deadline)
    state.set_final(None)
    state.restart_play()
    state.final_seed = new_seed(contest.league)  # The old one may have been revealed.
    store.log("opened the contest again" + ", with no deadline" * (deadline is None))


def deadline_on_reopening(state: State, contest: Contest) -> float | None:
    return next((each for each in (state.cut_short, contest.deadline) if each and each > time.time()), None)


def new_seed(league: League) -> str:
    return league.seed or secrets.token_hex(16)
