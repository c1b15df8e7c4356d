"""A store that loses changes which its servers have seen, as it does in a failover."""

import asyncio
import time

import psutil
import pytest

from cardhall.tables.state.changes import Change, after
from cardhall.tables.state.setup import Setup
from cardhall.tables.state.table import Table
from cardhall.tables.storage.preparing import prepare
from cardhall.tables.storage.store import Store
from tests.server.calling import refusal
from tests.tables.clients import TOKEN, Connect, Grpc, events, until, until_step
from tests.tables.postgres import execute
from tests.tables.stores import lose_last_change

SETUP = Setup(
    game="sipa",
    options={},
    seed="1",
    move_seconds=0,
    names=("", ""),
    bots=("", ""),
    invitation_hashes=("a", "b"),
    spectator_key_hash="c",
)


def play(client, key, choice):
    seen = client("GetTable", key=key).observation
    client("Move", key=key, step=seen.view.step, move=seen.legal[choice])


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_store_takes_a_change_only_on_top_of_the_one_that_its_server_saw(database, request, tmp_path):
    if database == "sqlite":
        location = str(tmp_path / "tables.db")
    else:  # Some hosts have times rounded like this.
        location = request.getfixturevalue("postgres").new_database() + "?options=-cextra_float_digits%3D0"
    prepare(location)
    now = time.time()
    first, lost, other, last = (Change("resume", at=now + n / 7) for n in range(4))

    def table_with(*changes):
        table = Table("t", SETUP)
        for change in changes:
            table.add(change)
        return table

    async def test():
        store = Store(location)

        def add(table, change):
            return store.add(table, change, after(table.now, change))

        try:
            await store.create(table_with())
            assert await add(table_with(), first)
            assert not await add(table_with(first, lost), last)
            assert await add(table_with(first), other)
            assert not await add(table_with(first, lost), last)
            assert await add(table_with(*(await store.latest("t", 0)).changes), last)
            stored = (await store.latest("t", 0)).changes
            assert [*map(Change.is_same, stored, [first, other, last])] == [True] * 3
        finally:
            await store.sql.close()

    asyncio.run(test())


@pytest.mark.quick
def test_a_move_after_a_lost_one_is_refused_and_everybody_goes_back(client, sqlite_file):
    made, keys = client.sit("sipa", "", "")
    play(client, keys[0], 0)
    reply = {"key": keys[1], "step": 1, "move": client("GetTable", key=keys[1]).observation.legal[0]}
    with client.watch(keys[1]) as messages:
        next(messages)
        lose_last_change(sqlite_file, made.table)
        assert refusal(client, "Move", **reply).code == "UNAVAILABLE"
        back = next(messages).observation
        assert (back.view.step, back.events) == (0, [])
        assert client.reason("Move", **reply) == "INVALID_STEP"
        with client.watch(keys[1], after_step=1) as reconnected:
            assert next(reconnected).observation == back
        play(client, keys[0], 1)
        assert (
            until_step(messages, 1)[-1].observation
            == client("GetTable", key=keys[1], after_step=0).observation
        )


@pytest.mark.quick
def test_a_lost_move_that_is_sent_again_is_stored_again(client, sqlite_file):
    made, keys = client.sit("sipa", "", "")
    move = client.move(keys[0])
    lose_last_change(sqlite_file, made.table)
    assert refusal(client, "Move", **move).code == "UNAVAILABLE"
    client("Move", **move)
    assert client.view(keys[0]).step == 1


@pytest.mark.quick
def test_a_key_whose_joining_was_lost_sees_no_more(client, sqlite_file):
    made, keys = client.sit("sipa", "", "")
    with client.watch(keys[1]) as messages:
        next(messages)
        lose_last_change(sqlite_file, made.table)
        assert not client("GetTable", key=keys[0]).seats[1].joined
        assert refusal(next, messages).reason == "BAD_KEY"
    assert client("JoinTable", invitation=made.invitations[1]).seat == 1


@pytest.mark.nightly
def test_servers_and_streams_follow_postgresql_back_to_a_base_backup(servers, postgres, url):
    """One server sleeps through it all, and wakes to a table that has gone on in another way."""
    sleeper, awake = Grpc(servers[0], TOKEN), Connect(servers[1], TOKEN)
    made, keys = awake.sit("sipa", "", "")
    postgres.take_base_backup()
    play(sleeper, keys[0], 0)
    unborn, _ = sleeper.sit("sipa", "", "")
    with sleeper.watch(keys[1]) as late, awake.watch(keys[1]) as prompt:
        assert next(late).observation.view.step == next(prompt).observation.view.step == 1
        (process := psutil.Process(servers[0].process.pid)).suspend()
        try:
            postgres.fail_over_to_base_backup()
            until(prompt, lambda message: message.observation.view.step == 0)
            play(awake, keys[0], 1)
            play(awake, keys[1], 0)
        finally:
            process.resume()
        stored = awake("GetTable", key=keys[1], after_step=0).observation
        for stream in late, prompt:
            taken = until(stream, lambda message: message.observation.view == stored.view)
            assert events(taken) == stored.events
    assert sleeper.reason("GetTable", key=unborn.spectator_key) == "BAD_KEY"
    assert sleeper.move(keys[stored.view.acting_seats[0]])
    numbers = execute(url, "SELECT number FROM cardhall_changes WHERE table_id = %s ORDER BY 1", made.table)
    assert numbers == [(number,) for number in range(5)]
