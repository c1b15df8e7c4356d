"""Several servers on one PostgreSQL, while they or the database fail."""

import time
from concurrent.futures import ThreadPoolExecutor

from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.server.calling import Refused, refusal
from tests.server.server import Server
from tests.support import wait_for
from tests.tables.clients import TOKEN, Connect, Grpc, GrpcWeb, events, until, until_step
from tests.tables.postgres import execute


def test_a_player_moves_on_one_server_and_watches_on_another(servers):
    one, other = Grpc(servers[0], TOKEN), GrpcWeb(servers[1], TOKEN)
    made = one("CreateTable", game="sipa", seats=[{"name": "Zoë 🂡"}, {}], options={"max_rounds": 1})
    assert not one("GetTable", key=made.spectator_key).seats[0].joined
    keys = [other("JoinTable", invitation=each).key for each in made.invitations]
    assert one.reason("JoinTable", invitation=made.invitations[0]) == "INVITATION_USED"
    with other.watch(keys[0]) as messages:
        taken = [next(messages)]
        while acting := taken[-1].observation.view.acting_seats:
            move = one.move(keys[acting[0]])
            assert other("Move", **move).observation.view.step == move["step"] + 1
            taken += until_step(messages, move["step"] + 1)
    assert events(taken) == list(one("GetTable", key=keys[0]).observation.events)
    assert other("GetRecord", key=keys[1]).record.bots == ["Zoë 🂡", "Seat 1"]


def test_calls_at_once_on_several_servers_neither_overwrite_nor_repeat_each_other(servers):
    clients = [Grpc(servers[0], TOKEN), Connect(servers[1], TOKEN)]
    made = clients[0]("CreateTable", game="syncd", seats=[{}] * 5)

    def join(n):
        try:
            return clients[n % 2]("JoinTable", invitation=made.invitations[n // 2]).key
        except Refused as refused:
            assert refused.reason == "INVITATION_USED"

    def bid(n):
        return clients[n % 2]("Move", key=keys[n // 2], step=0, move=f"bid {n // 2}")

    with ThreadPoolExecutor(10) as players:
        keys = list(filter(None, players.map(join, range(10))))
        assert len(keys) == 5
        list(players.map(bid, range(10)))
    view = clients[1].view(made.spectator_key)
    assert (view.step, view.syncd.bids) == (5, [0, 1, 2, 3, 4])


def test_a_database_that_is_down_is_unavailable_and_then_all_goes_on_with_the_clocks_as_they_were(
    servers, postgres
):
    one, other = Grpc(servers[0], TOKEN), Connect(servers[1], TOKEN)
    _, keys = one.sit("sipa", "", "", move_seconds=600)
    began, before = time.monotonic(), one("GetTable", key=keys[0])
    move = {"key": keys[0], "step": 0, "move": before.observation.legal[0]}

    def is_healthy(service):
        answer = HealthStub(servers[0].channel).Check(HealthCheckRequest(service=service))
        return answer.status == HealthCheckResponse.SERVING

    with other.watch(keys[1]) as messages:
        next(messages)
        postgres.stop()
        stopped = time.monotonic()
        try:
            refused = refusal(one, "Move", **move)
            assert (refused.code, refused.reason) == ("UNAVAILABLE", "STORE_UNAVAILABLE")
            wait_for(lambda: not is_healthy("cardhall.v1.TableService"))
            assert is_healthy("") and servers[0].post("ListGames", {}, one.headers)[0] == 200
            wait_for(lambda: time.monotonic() - stopped > 3)  # A shorter gap is no outage.
        finally:
            postgres.start()
        wait_for(lambda: is_healthy("cardhall.v1.TableService"))
        charged = (before.ms_left - one("GetTable", key=keys[0]).ms_left) / 1000
        assert charged < time.monotonic() - began - 3
        one("Move", **move)
        until_step(messages, 1)


def test_bots_and_the_clock_go_on_when_a_server_is_killed_and_move_once(servers, url):
    survivor = Grpc(servers[0], TOKEN)
    old, _ = survivor.sit("sipa", "", "random")
    execute(url, "UPDATE cardhall_tables SET seen_at = 0 WHERE id = %s", old.table)
    with Server("--tables", url) as server:
        doomed = Grpc(server, TOKEN)
        wait_for(lambda: not execute(url, "SELECT * FROM cardhall_changes WHERE table_id = %s", old.table))
        _, (key, *_) = doomed.sit(
            "syncd", "", "simple", "random", options={"max_rounds": 1}, move_seconds=1, timeouts_allowed=9
        )
        with doomed.watch(key) as first, survivor.watch(key) as second:
            taken = [next(second)]
            until_step(first, 3)  # Both servers have had the clock and the bots' bids to see to.
            server.process.kill()
            taken += until(second, lambda message: message.seats[0].timeouts == 2)
            taken += until_step(second, 8)
    whole = survivor("GetTable", key=key).observation.events
    assert events(taken) == whole[: len(events(taken))]
    assert [event.seat for event in whole if event.kind == "moved"][:8] == [1, 2, 0, 1, 2, 0, 1, 2]
    assert survivor.reason("GetTable", key=old.spectator_key) == "BAD_KEY"
