"""Stores of every format open whole, and their tables play on under their own rules."""

import re

import pytest

from cardhall.tables.errors import BadStore
from cardhall.tables.storage.preparing import prepare
from tests.support import cardhall_process
from tests.tables.hall import in_process
from tests.tables.postgres import execute
from tests.tables.stores import (
    FORMAT_1,
    FORMAT_1_KEY,
    FORMAT_2,
    FORMAT_2_KEY,
    FORMAT_3,
    FORMAT_3_KEY,
    sql,
    write_store,
)

FORMAT_1_COLUMNS = "serial, table_id, number, kind, at, seat, move, name, key_hash"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tables.db"


@pytest.mark.quick
def test_a_table_stored_in_format_1_plays_on(file):
    write_store(file, FORMAT_1)
    with in_process(file) as client:
        table = client("GetTable", key=FORMAT_1_KEY)
        assert [(seat.name, seat.bot, seat.resigned, seat.timeouts) for seat in table.seats] == [
            ("Zoë", "", False, 1),
            ("Guest", "", True, 0),
            ("house:random", "random", False, 0),
        ]
        view = table.observation.view
        assert (view.step, " ".join(view.hand)) == (5, "3C 4C 7C 9C JC KC 5D QD 5H KH 6S 7S KS")
        assert client("ListTables", status="playing").tables[0].seats[0].name == "Zoë"
        client("Move", key=FORMAT_1_KEY, step=5, move=client("GetHint", key=FORMAT_1_KEY).hint.move)


@pytest.mark.quick
def test_a_table_that_format_1_left_with_a_gap_opens_again(file):
    write_store(file, FORMAT_1)
    before = sql(file, stored := f"SELECT {FORMAT_1_COLUMNS} FROM cardhall_changes ORDER BY number")
    sql(file, "DELETE FROM cardhall_changes WHERE number = ?", len(before) - 3)
    with in_process(file) as client:
        assert sql(file, stored) == before[:-3]
        assert client.view(FORMAT_1_KEY).hand


@pytest.mark.quick
def test_a_table_of_format_2_shows_its_cards_before_all_have_come_and_a_finished_one_is_a_result(
    file, tmp_path
):
    write_store(file, FORMAT_2)
    sql(
        file, "UPDATE cardhall_changes SET kind = 'resume', seat = NULL WHERE number = 0"
    )  # Seat 0 never joined.
    with in_process(file) as client:
        view = client.view(FORMAT_2_KEY)
        assert (view.step, " ".join(view.hand)) == (1, "9D 7H JH 9S QS")
        assert client.move(FORMAT_2_KEY)
    write_store(finished := tmp_path / "finished.db", FORMAT_2)
    sql(finished, "UPDATE cardhall_changes SET kind = 'resign', move = '' WHERE number = 2")
    with in_process(finished) as client:
        assert [each.record for each in client("ListResults").results] == [
            client("GetRecord", key=FORMAT_2_KEY).record
        ]
        assert client("GetTable", key=client("Rematch", key=FORMAT_2_KEY).key).status == "waiting"


@pytest.mark.quick
def test_a_store_of_format_3_has_its_result_its_lists_and_its_clock(file):
    write_store(file, FORMAT_3)
    with in_process(file) as client:
        (result,) = client("ListResults").results
        assert ([seat.player for seat in result.seats], result.record.hints) == (["n", "s"], [1, 0])
        assert [each.status for each in client("ListTables", player="n").tables] == ["playing", "finished"]
        table = client("GetTable", key=FORMAT_3_KEY)
        assert (table.observation.view.step, round(table.ms_left / 3_600_000)) == (1, 3)
        assert client.move(FORMAT_3_KEY)


def test_format_1_is_migrated_on_postgresql(postgres):
    url = postgres.new_database()
    dump = FORMAT_1.replace("INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT", "BIGSERIAL PRIMARY KEY")
    statements = [each for each in dump.replace(" DOUBLE ", " FLOAT8 ").split(";\n") if "sqlite_" not in each]
    for kind in (
        "CREATE TABLE cardhall_[ft]",
        "CREATE TABLE cardhall_c",
        "CREATE INDEX",
        'INTO "cardhall_[ft]',
        'INTO "cardhall_c',
    ):
        for statement in filter(re.compile(kind).search, statements):
            execute(url, statement)
    rows = execute(url, stored := f"SELECT {FORMAT_1_COLUMNS} FROM cardhall_changes ORDER BY number")
    execute(url, "UPDATE cardhall_changes SET number = number + 1 WHERE number = %s", len(rows) - 1)
    prepare(url)
    assert execute(url, stored) == rows[:-1]
    assert execute(url, "SELECT version, status FROM cardhall_format, cardhall_tables") == [(3, "playing")]
    execute(url, "UPDATE cardhall_format SET version = 99")
    with pytest.raises(BadStore, match="format 99"):
        prepare(url)


@pytest.mark.nightly
def test_a_store_of_a_later_format_stops_the_start_and_is_left_alone(file):
    prepare(str(file))
    sql(file, "UPDATE cardhall_format SET version = 99")
    before = file.read_bytes()
    assert str(file) in cardhall_process("serve", "--listen", ":0", f"--tables={file}", code=2).stderr
    assert file.read_bytes() == before
