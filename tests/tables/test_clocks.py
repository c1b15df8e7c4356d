"""Deadlines, banks and forfeits. The tests put the store's clock forward by far more than they take."""

import time

import pytest

from tests.support import wait_for
from tests.tables.hall import in_process
from tests.tables.stores import FORMAT_1, FORMAT_1_KEY, sql, write_store

pytestmark = pytest.mark.quick

HOUR, DAY = 3600, 86400


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tables.db"


def hours(ms):
    return round(ms / 1000 / HOUR)


def timeouts(table):
    return [seat.timeouts for seat in table.seats]


def test_a_deadline_runs_while_all_are_away_and_only_an_outage_extends_it(file):
    with in_process(file) as client:
        made, keys = client.sit("sipa", "", "", move_seconds=3 * DAY, timeouts_allowed=1)
        client.pass_time(2 * DAY)
    # As if all that had been five days ago, and no server had run since.
    sql(file, "UPDATE cardhall_uptime SET alive_at = alive_at - ?1, downtime = downtime - ?1", 5 * DAY)
    with in_process(file) as client:
        assert [hours(client("GetTable", key=key).ms_left) for key in (keys[1], keys[1], keys[0])] == [24] * 3
    sql(file, "UPDATE cardhall_tables SET seen_at = 0")  # A table whose clock runs does not expire.
    with in_process(file) as client:  # It has never heard of the table, and nobody calls.
        client.pass_time(DAY)
        (result,) = client("ListResults", wait_seconds=25).results
        assert (result.table, result.record.result.places) == (made.table, [2, 1])
        assert [(each.seat, each.kind) for each in result.record.result.faults] == [(0, "timeout")]
        assert client.view(keys[1]).outcome.reason == "forfeited"


def test_a_deadline_that_moves_have_put_off_is_kept_by_a_server_that_never_saw_them(file):
    with in_process(file) as client:
        _, keys = client.sit("sipa", "", "", move_seconds=DAY, timeouts_allowed=1)
        for _ in range(4):
            client.pass_time(5 * HOUR)
            client.move(keys[client.view(keys[0]).acting_seats[0]])
    due = "SELECT due_at FROM cardhall_tables"
    with in_process(file) as client:
        [(early,)] = sql(file, due)
        client.pass_time(23 * HOUR)
        wait_for(lambda: round((sql(file, due)[0][0] - early) / HOUR) == 10)
        assert not client("ListResults").results
    with in_process(file) as client:
        client.pass_time(HOUR)
        assert client("ListResults", wait_seconds=25).results


def test_the_bank_pays_for_slow_moves_and_three_late_ones_in_a_row_forfeit(file):
    with in_process(file) as client:
        options = {"upcard_offer": False}
        _, keys = client.sit("gin-rummy", "", "", options=options, move_seconds=HOUR, bank_seconds=10 * HOUR)
        client.pass_time(4 * HOUR)
        client.move(keys[0])
        table = client("GetTable", key=keys[0])
        assert ([hours(seat.bank_ms) for seat in table.seats], hours(table.ms_left)) == ([7, 10], 8)

        def be_late(count):
            client.pass_time(8 * HOUR)
            return client.table_when(keys[0], lambda table: timeouts(table) == [count, 0])

        def let_the_other_draw_and_discard():
            for _ in range(2):
                client.move(keys[1])

        assert be_late(1).seats[0].bank_ms == 0
        let_the_other_draw_and_discard()
        client.move(keys[0])  # A move in time starts the count again.
        be_late(2)
        let_the_other_draw_and_discard()
        assert be_late(3).status == "playing"
        last = be_late(4)
        assert (last.status, last.seats[0].forfeited, last.observation.view.outcome.places) == (
            "finished",
            True,
            [2, 1],
        )


def test_with_no_clock_a_week_forfeits_if_somebody_waits_and_those_equally_late_tie(file):
    with in_process(file) as client:
        _, (alone, _) = client.sit("sipa", "", "random")
        _, keys = client.sit("syncd", "", "", "")
        client.move(keys[2])
        client.pass_time(7 * DAY - HOUR)
        assert client("GetTable", key=keys[0]).status == "playing"
        client.pass_time(HOUR)
        last = client.table_when(keys[0], lambda table: table.status == "finished")
        assert last.observation.view.outcome.places == [2, 2, 1]
        assert client("GetTable", key=alone).status == "playing"


def test_the_house_plays_a_game_out_when_its_people_have_gone(file):
    with in_process(file) as client:
        _, (key, *_) = client.sit("syncd", "", "random", "random", options={"max_rounds": 1})
        client("Resign", key=key)
        (result,) = client("ListResults", wait_seconds=25).results
        assert (result.record.result.places[0], len(result.record.moves)) == (3, 42)


def test_strangers_do_not_meet_one_who_has_long_stopped_waiting(file):
    find = {"game": "sipa", "move_seconds": 30}
    with in_process(file) as client:
        gone = client("FindTable", **find)
    sql(file, "UPDATE cardhall_tables SET seen_at = seen_at - 61")
    sql(file, "UPDATE cardhall_changes SET at = at - 61")
    with in_process(file) as client:
        assert client("FindTable", **find).table == client("FindTable", **find).table != gone.table
        assert client("GetTable", key=gone.key).status == "cancelled"


def test_a_table_of_format_1_keeps_a_clock_that_waits_for_its_player_and_never_forfeits(file):
    write_store(file, FORMAT_1)
    sql(
        file,
        "UPDATE cardhall_changes SET at = at - (SELECT max(at) FROM cardhall_changes) + ?",
        time.time() - DAY,
    )
    with in_process(file) as client:
        back = client("GetTable", key=FORMAT_1_KEY)
        assert (back.observation.view.step, back.ms_left > 0, back.hints) == (5, True, True)

        def is_late_again_and_again():
            client.pass_time(5)
            return timeouts(client("GetTable", key=FORMAT_1_KEY))[0] > 4

        wait_for(is_late_again_and_again)
        assert not client("GetTable", key=FORMAT_1_KEY).seats[0].resigned
