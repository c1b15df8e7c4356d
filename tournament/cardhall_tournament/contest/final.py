"""The final: an ordinary league between the versions that count at the deadline."""

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall_tournament.config.league import BotSpec, League, RosterRow, most_rounds, side_of
from cardhall_tournament.contest.contest_file import Contest
from cardhall_tournament.contest.disk import bot_of, finals, upload_path
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.scheduling.round_robin import USUAL_TABLES
from cardhall_tournament.store.contest.entrants import OFF_ROSTER, Entrant
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.store.folder import reading

_ROUND_ROBIN_BOTS = 60  # A larger field would take too long for every two bots to meet.
_OPPONENTS = 40  # That each bot meets in a sample of larger tables.
TAKEN_OUT = {status: f"it is {status}" for status in ("withdrawn", "disqualified", OFF_ROSTER)}


def final_league(store: ContestStore, contest: Contest, folder: Path) -> League | None:
    """As it would be if the entries were fixed now. None if there is no entry."""
    league, uploads, present = contest.league, store.uploads.counting(), store.players.present()
    entrants = [entrant for entrant in store.entrants.all() if entrant.id in uploads]
    if not (active := sum(entrant.is_active for entrant in entrants)):
        return None
    # A Swiss or a knockout is seeded in the order of its bots, which is here that of the ladder.
    ratings = {player.entrant_id: player.rating for player in present if player.games}
    entrants.sort(key=lambda entrant: -ratings.get(entrant.id, -math.inf))
    own = [bot for bot in league.bots if any(player.name == bot.name for player in present)]
    entries = [bot_of(entrant, uploads[entrant.id], league, folder) for entrant in entrants]
    league = replace(league, bots=(*entries, *own), seed=State(store).final_seed)
    count = active + len(own)
    if not contest.has_format and league.players == 2 and count > _ROUND_ROBIN_BOTS:
        return replace(league, format="swiss", rounds=2 * count.bit_length(), tie_break="played")
    if not contest.has_format and league.players > 2:
        tables = count * _OPPONENTS // (league.players * (league.players - 1))
        return replace(league, tables=max(tables, USUAL_TABLES))
    return league


def as_it_plays(league: League, store: ContestStore, folder: Path) -> League:
    """Without the entries that are taken out, and with every entrant's row for the marks."""
    entrants, latest = {entrant.name: entrant for entrant in store.entrants.all()}, store.uploads.latest()
    bots, out = [], dict(league.not_entered)
    for bot in league.bots:
        if (entrant := entrants.get(bot.name)) and not entrant.is_active:
            out[bot.name] = TAKEN_OUT[entrant.status]
        elif bot.name not in out:  # The folder may have been moved.
            bots.append(
                replace(bot, source=str(upload_path(folder, Path(bot.source).name))) if entrant else bot
            )
    bots += house_bots(league.players - len({side_of(bot.name, bot.team) for bot in bots}), bots)
    in_final = {*league.names}

    def status(entrant: Entrant) -> str:
        if not entrant.is_active:
            return entrant.status
        if entrant.name in in_final:
            return ""
        return "broken" if entrant.id in latest and not entrant.upload_id else "no entry"

    # A name that was only mistyped on the roster for a while gets no row.
    listed = [each for each in entrants.values() if each.status != OFF_ROSTER or each.id in latest]
    roster = tuple(RosterRow(each.name, each.team, each.columns, status(each)) for each in listed)
    rounds = league.rounds and min(league.rounds, most_rounds(len(bots)))
    return replace(league, bots=tuple(bots), not_entered=out, roster=roster, rounds=rounds)


def house_bots(count: int, beside: Sequence[BotSpec]) -> list[BotSpec]:
    """So many copies of house:simple, to fill seats."""
    names = ("house:simple" + f"#{number}" * (number > 1) for number in itertools.count(1))
    unused = (name for name in names if all(name != bot.name for bot in beside))
    return [BotSpec(name=name, house="simple") for name in itertools.islice(unused, max(count, 0))]


def seconds_needed(league: League, store: ContestStore, slots: int) -> float | None:
    """By the pace of the same bots on the ladder. None until they have played there."""
    names = {*league.names}
    paces = [
        each.seconds / each.games for each in store.players.present() if each.games and each.name in names
    ]
    if not paces:
        return None
    games = planned_games(league)
    # A table's games come in blocks, which double in size, and each block starts its bots anew.
    starts = games / league.deals * min(league.deals.bit_length(), 3)
    seconds = games * league.players * sum(paces) / len(paces) + starts * State(store).start_seconds
    return seconds / max(slots, 1)


def find_game(folder: Path, game_id: str, only_finished: bool) -> tuple[Record, League] | None:
    """In any of the contest's finals, with the league of that one."""
    for final in finals(folder):
        with suppress(Refusal), reading(final) as store:
            if store.finished or not only_finished:
                return store.records().find(game_id).record, store.records().league
    return None
