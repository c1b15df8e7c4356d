"""Taking up the contest file and the roster: at the start, and whenever either changes."""

import hmac
from pathlib import Path

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.league import League, RosterRow, check_teams, with_stored_defaults
from cardhall_tournament.config.league_file import check_read
from cardhall_tournament.config.reading import at
from cardhall_tournament.contest.contest_file import Contest, read_contest
from cardhall_tournament.contest.deadlines import check_deadline, follow_deadline, follow_extensions, new_seed
from cardhall_tournament.contest.disk import make_private
from cardhall_tournament.contest.roster import RENAMED_FROM, check_newcomer, read_roster, tidy, tidy_team
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.formats.spreadsheet import cell, csv_text
from cardhall_tournament.store.contest import store as contest_store
from cardhall_tournament.store.contest.entrants import OFF_ROSTER, Entrant, new_key
from cardhall_tournament.store.contest.store import ContestStore, opened
from cardhall_tournament.store.format.schema import to_json

DEFAULT_URL = "http://127.0.0.1:8080"


def take_up(file: Path, folder: Path, sandbox: bool | None = None) -> Contest:
    """Changes nothing if either file has a mistake. With no `sandbox` given, that stays as it was."""
    contest = read_contest(file)
    if sandbox and not contest.league.sandbox:
        raise Refusal(f"{file}: a contest plays without the sandbox only with --no-sandbox")
    for bot in contest.league.bots:
        if bot.source and folder.resolve().is_relative_to(bot.source):
            raise Refusal(f"{file}: give bot {quote(bot.name)} a folder of its own, apart from the contest's")
    make_private(folder)
    contest_store.create(folder)
    with opened(folder) as store, store.transaction():
        names = {entrant.name for entrant in store.entrants.all()}
        roster = read_roster(Path(contest.roster_file), names) if contest.roster_file else []
        state, league = State(store), contest.league
        if old := state.taken_up:
            league = with_stored_defaults(league, old.league)
            has_grown = {*(old.league.libraries or ())} < {*(league.libraries or ())}
            if has_grown or (old.league.first_libraries and old.league.libraries == league.libraries):
                league = replace(league, first_libraries=(old.league.versioned_libraries,))
        sandbox = (not old or old.league.sandbox) if sandbox is None else sandbox
        league = replace(league, sandbox=sandbox, hidden=(*league.hidden, str(folder.resolve())))
        contest = replace(contest, league=league)
        if not state.has_final:  # After that, a mistake in these must not hold up a correction of the marks.
            with at(file):
                check_read(league.read)
                check_deadline(contest, old, file.stat().st_mtime)
        for row in roster:
            _follow_renaming(store, row)
        _check_fits(contest, old, roster, store)
        _follow_file(store, contest, old)
        before = store.entrants.all()
        store.entrants.follow_roster(roster)
        if old and store.entrants.all() != before:
            _note_roster_changed(store, before)
        follow_extensions(store, contest, roster, before)
    return contest


def _follow_file(store: ContestStore, contest: Contest, old: Contest | None) -> None:
    state, league = State(store), contest.league
    if not old:
        state.organiser_key = new_key()
    if not old or old.league.seed != league.seed:
        state.final_seed = new_seed(league)
    if not old or old.deadline != contest.deadline:
        follow_deadline(store, contest)
    if old and _for_play(old) != _for_play(contest):
        state.restart_play()
    if old and _conditions(old.league) != _conditions(league):
        store.uploads.make_stale()
        store.uploads.retry_failed()
    if old and to_json(old) != to_json(contest):
        store.log("took up the changed contest file")
    state.taken_up = contest


def _for_play(contest: Contest) -> object:
    """All that the child process uses. A key never equals the null that is stored, so it is read again."""
    return contest.league, contest.replays_mb, contest.remote, contest.absent_seconds


def _conditions(league: League) -> object:
    """All that an upload's verdict depends on."""
    return (
        league.game,
        league.all_options,
        league.limits,
        league.libraries,
        league.read,
        league.sandbox,
        league.house_bots,
    )


def _follow_renaming(store: ContestStore, row: RosterRow) -> None:
    """The cell may stay on the roster, and does nothing the second time."""
    old_name = tidy(row.columns.get(RENAMED_FROM, ""))
    if not old_name:
        return
    state, entrant, namesake = State(store), store.entrants.named(old_name), store.entrants.named(row.name)
    if entrant is None:
        raise Refusal(f"{quote(row.name)} is {RENAMED_FROM} {quote(old_name)}, but no entrant has that name")
    if entrant.name == row.name:
        return
    if (final := state.final) and entrant.name in final.league.names:
        raise Refusal(f"{quote(entrant.name)} is in the final, so the name can no longer be changed")
    if namesake and namesake.id != entrant.id:
        # A name that was corrected without that cell has made a new entrant, who may go if they have nothing.
        has_past = store.uploads.of(namesake.id) or namesake.id in store.entrants.former_names.values()
        if has_past or entrant.status != OFF_ROSTER:
            raise Refusal(f"{quote(old_name)} cannot be renamed, as the name {quote(row.name)} is taken")
        store.entrants.remove(namesake.id)
    store.entrants.rename(entrant, row.name)
    store.log("renamed", f"{entrant.name} to {row.name}")
    note_entrants_changed(state)
    state.restart_play()


def _note_roster_changed(store: ContestStore, before: list[Entrant]) -> None:
    state = State(store)
    final = state.final
    store.log("took up the changed roster")
    for was, entrant in zip(before, store.entrants.all()):
        is_in_final = final and entrant.name in final.league.names
        if is_in_final and tidy_team(entrant.team) != tidy_team(was.team):
            raise Refusal(f"{quote(entrant.name)} is in the final, so their team can no longer be changed")
        if entrant.status == OFF_ROSTER != was.status:
            # Or correcting a name would change everybody's marks.
            if is_in_final and was.is_active:
                raise Refusal(
                    f"{quote(entrant.name)} is in the final, so the roster must keep that name; "
                    "to take the entry out, withdraw it on the organiser's page"
                )
            store.log("took off the roster:", entrant.name)
    note_entrants_changed(state)


def note_entrants_changed(state: State) -> None:
    """The ladder notices by itself. A final has to be counted again."""
    if final := state.final:
        state.set_final(replace(final, is_over=False))
        state.restart_play()


def _check_fits(contest: Contest, old: Contest | None, roster: list[RosterRow], store: ContestStore) -> None:
    league = contest.league
    entrants: list[RosterRow | Entrant] = [*roster, *store.entrants.all()]
    if (
        old
        and store.uploads.by_status()
        and (old.league.game, old.league.players) != (league.game, league.players)
    ):
        raise Refusal(
            f"this contest has uploads for {old.league.game} with {old.league.players} players; "
            "for another game, make another contest"
        )
    if not contest.remote and store.uploads.has_remote():
        raise Refusal(
            "remote bots have entered, so remote must stay true; you can withdraw them on your page"
        )
    former_names = store.entrants.former_names.keys()
    if clashes := former_names & {row.name for row in roster}:
        raise Refusal(f"{quote(min(clashes))} is taken, by an entrant who was renamed from it")
    if clashes := {*league.names} & {*former_names, *(each.name for each in entrants)}:
        raise Refusal(f"{quote(min(clashes))} is the name of both an entrant and a [[bot]]")
    # A roster that mends a team's spelling replaces what is stored.
    teams = {each.name: each.team for each in reversed(entrants) if each.status != OFF_ROSTER}
    check_teams([*teams.values(), *(bot.team for bot in league.bots)])
    if league.format == "knockout" and any(each.team for each in entrants):
        raise Refusal("a knockout cannot keep a team's bots apart; use another format")


def link(store: ContestStore, page: str, key: str, url: str | None = None) -> str:
    """The key follows a #, which a browser sends neither to a proxy nor as a referrer."""
    return f"{(url or State(store).url or DEFAULT_URL).rstrip('/')}/{page}#{key}"


def organisers_link(store: ContestStore, url: str | None = None) -> str:
    return link(store, "organiser", State(store).organiser_key, url)


def keys_csv(store: ContestStore, url: str | None = None) -> str:
    entrants = [entrant for entrant in store.entrants.all() if entrant.status != OFF_ROSTER]
    theirs = [({"team": each.team} if each.team else {}) | each.columns for each in entrants]
    titles, ours = dict.fromkeys(title for columns in theirs for title in columns), ["name", "key", "link"]
    rows = [[*ours, *(cell(f"roster {title}" if title.lower() in ours else title) for title in titles)]]
    for entrant, columns in zip(entrants, theirs):
        cells = (cell(columns.get(title, "")) for title in titles)
        rows.append([cell(entrant.name), entrant.key, link(store, "me", entrant.key, url), *cells])
    return csv_text(rows)


def add_entrant(store: ContestStore, contest: Contest, row: RosterRow, act: str, form_id: str) -> Entrant:
    """One who is not on the roster. The key follows from the form, so a form sent twice adds them once."""
    form = f"{form_id or new_key()} {row.name}".encode(errors="replace")
    key = hmac.new(State(store).organiser_key.encode(), form, "sha256").hexdigest()[:40]
    with store.transaction():
        if not store.entrants.with_key(key):
            names = {*contest.league.names, *(entrant.name for entrant in store.entrants.all())}
            check_newcomer(row, names)
            if alike := [name for name in names if name.casefold() == row.name.casefold()]:
                raise Refusal(
                    f"the name {quote(alike[0])} is taken, and capitals do not tell two names apart"
                )
            _check_fits(contest, None, [row], store)
            store.entrants.add(row, key)
            store.log(act, row.name)
        entrant = store.entrants.with_key(key)
    assert entrant
    return entrant
