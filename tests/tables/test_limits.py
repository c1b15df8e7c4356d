"""What one address or one key may have. The tests stand in for a proxy on this machine."""

import asyncio
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from prometheus_client import CollectorRegistry

from cardhall.serialization.wire import PROTOBUF
from cardhall.server.calls import HouseBots
from cardhall.server.dispatch import Dispatcher
from cardhall.tables.callers import Caller
from tests.server.calling import Refused
from tests.server.server import Server
from tests.support import need_module, nightly, wait_for
from tests.tables.clients import Connect, Grpc
from tests.tables.stores import sql

pytestmark = pytest.mark.quick

TABLE = {"game": "sipa", "seats": [{}, {}]}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("limits") / "tables.db"


@pytest.fixture(scope="module")
def small(file):
    need_module("connectrpc")
    flags = "--tables-per-minute", 8, "--max-watchers", 20, "--http", ":0", "--metrics", ":0"
    with Server("--tables", file, *flags) as running:
        yield running


@pytest.fixture(autouse=True)
def a_minute_later(small, file):
    sql(file, "UPDATE cardhall_creations SET at = at - 61")
    wait_for(lambda: small.metric("cardhall_table_watchers") == 0)


def at(address, protocol, server):
    client = protocol(server)
    client.headers["x-forwarded-for"] = address
    return client


def tables_made(client):
    for count in range(100):
        try:
            client("CreateTable", **TABLE)
        except Refused as refused:
            assert refused.reason == "RATE_LIMITED"
            return count
    raise AssertionError("there is no limit")


def streams_opened(held, client, key):
    for count in range(100):
        try:
            next(held.enter_context(client.watch(key)))
        except Refused as refused:
            assert refused.reason == "TOO_MANY_WATCHERS"
            return count
    raise AssertionError("there is no limit")


@pytest.mark.parametrize("protocol", [Grpc, Connect])
def test_an_address_makes_only_its_share_of_the_tables(small, protocol):
    addresses = "2001:db8::1", "2001:db8::2", "2001:db8:1::1", "192.0.2.1", "192.0.2.2", "192.0.2.3"
    assert [tables_made(at(each, protocol, small)) for each in addresses] == [2, 0, 2, 2, 2, 0]


@pytest.mark.nightly
def test_the_share_is_one_for_all_servers_and_a_stranger_is_not_believed(small, file):
    assert tables_made(Grpc(small)) == 2
    with Server("--tables", file, "--tables-per-minute", 8, "--trusted-proxy", "10.0.0.0/8") as other:
        assert tables_made(at("192.0.2.1", Grpc, other)) == 0
    assert tables_made(at("192.0.2.1", Grpc, small)) == 2


@pytest.mark.parametrize("protocol", [nightly(Grpc), Connect])
def test_neither_a_key_nor_an_address_opens_every_stream(small, protocol):
    made, keys = Grpc(small).sit("sipa", "", "")
    first, *crowd, last = (at(f"192.0.2.{n}", protocol, small) for n in range(7))
    with ExitStack() as held:
        assert [streams_opened(held, first, key) for key in (made.spectator_key, *keys)] == [2, 2, 1]
        assert [streams_opened(held, each, made.spectator_key) for each in crowd] == [2, 2, 2, 2, 0]
        assert streams_opened(held, last, keys[0]) == 2


def test_an_address_has_only_its_share_of_the_calls_in_flight():
    async def test():
        release = asyncio.Event()

        async def wait(request, caller):
            await release.wait()
            return request

        tables = SimpleNamespace(threads=(), named=lambda rpc: wait)
        dispatcher = Dispatcher(HouseBots((), None, None), None, 8, CollectorRegistry(), tables)
        callers = [*(Caller(each, has_token=False) for each in "aaaab"), Caller("a", has_token=True)]
        calls = asyncio.gather(*(dispatcher.answer("GetHint", PROTOBUF, b"", each) for each in callers))
        await asyncio.sleep(0)
        release.set()
        return [getattr(answer, "reason", "OK") for answer in await calls]

    assert asyncio.run(test()) == ["OK", "OK", "BUSY", "BUSY", "OK", "OK"]
