"""A league's stages, one after the other: drawing their tables, and closing the league after the last."""

from collections.abc import Callable

from msgspec.structs import replace

from cardhall_tournament.config.league import League
from cardhall_tournament.match import schedule
from cardhall_tournament.runner.gate import stored_verdict
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.scheduling.formats import scheduler_for
from cardhall_tournament.scheduling.scheduler import Match, Stages, StoredTable
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.store import Store


def play_stages(
    league: League, store: Store, play: Callable[[list[StoredTable]], bool], stop: Stop, say: Say
) -> None:
    """`play` gives whether a stage is whole. Afterwards the store says whether the league is finished."""
    played: list[list[Match]] = []
    count = scheduler_for(league).stage_count
    store.tables.drop_stages_from(count + 1)
    try:
        while len(played) < count:
            tables = seat_stage(league, played, store, stop)
            _drop_damaged(league, len(played) + 1, tables, store, stop, say)
            if not play(tables):
                break
            played.append(store.counts.matches(tables, league.deals) if league.has_stages else [])
    except Stopped:
        ids = store.version_ids
        store.tables.drop_outdated({ids[name] for name in league.names}, by_stage=league.has_stages)
    store.finished = len(played) == count
    if store.finished:
        _close(league, store)
    store.commit()


def seat_stage(league: League, played: Stages, store: Store, stop: Stop) -> list[StoredTable]:
    """The one after those that are `played`."""
    stage = len(played) + 1
    drawn = scheduler_for(league).tables(played, [table.names for table in store.tables.current(stage)], stop)
    store.tables.seat(stage, drawn, store.version_ids, league.first_replay, stop)
    return store.tables.current(stage)


def _drop_damaged(
    league: League, stage: int, tables: list[StoredTable], store: Store, stop: Stop, say: Say
) -> None:
    names = {table.id: table.names for table in tables}
    for game in store.games.damaged(stage, league.deals, stop):
        id = schedule.game_id(stage, names[game.table_id], game.deal, game.seating, game.replay, game.round)
        say(f"the stored game {id} is damaged, so it is played again")
        # Each round of a deal starts from the one before it, so they are played again together.
        for row in store.records().rows_of_deal(game.table_id, game.deal) if game.round else [game.row]:
            store.games.delete(row)
        if game.seed_is_spent:
            store.tables.set_aside(game.table_id, [game.deal])


def _close(league: League, store: Store) -> None:
    if league.gate:
        # Games past the deciding deal depend on --jobs, so they stay out of the results.
        store.league = replace(league, deals=stored_verdict(store, league).deals)
    if league.seed is None and store.seeds.reveal():
        # A deal that lacks a seating can now never be finished fairly.
        for table_id, deals in store.games.unfinished_deals(league.players).items():
            store.tables.set_aside(table_id, deals)
