"""What keeps a table fair between strangers, at a server with no token."""

import re

import pytest

from tests.server.calling import refusal
from tests.tables.clients import until

pytestmark = pytest.mark.quick

TABLE = {"game": "sipa", "seats": [{}, {}]}


def test_hints_are_off_between_people_unless_the_host_says_so_and_the_record_counts_them(client):
    for bots, hints in (("", ""), None), (("", "random"), False):
        _, (key, _) = client.sit("sipa", *bots, hints=hints)
        assert (client.reason("GetHint", key=key), client("GetTable", key=key).hints) == ("HINTS_OFF", False)
    _, keys = client.sit("sipa", "", "", hints=True)
    for bot in "simple", "random":
        client("GetHint", key=keys[0], bot=bot)
    assert client.reason("GetHint", key=keys[1]) == "NOT_YOUR_TURN"
    client("Resign", key=keys[1])
    assert client("GetRecord", key=keys[1]).record.hints == [1, 0]


def test_no_card_is_shown_until_everybody_has_come(client):
    made = client("CreateTable", game="gin-rummy", seats=[{}, {}], hints=True, move_seconds=600)
    key = client("JoinTable", invitation=made.invitations[0]).key
    with client.watch(key) as messages:
        shown = [next(messages), client("GetTable", key=key), client("GetTable", key=made.spectator_key)]
        assert not re.search('"[2-9TJQKA][CDHS]"', str(shown)) and not shown[0].HasField("ms_left")
        assert {each.status for each in shown} == {"waiting"}
        for call, fields in ("Move", {"step": 0, "move": "pass"}), ("GetHint", {}), ("GetArrangement", {}):
            assert client.reason(call, key=key, **fields) == "NOT_BEGUN"
        client("JoinTable", invitation=made.invitations[1])
        dealt = next(messages)
    assert len(dealt.observation.view.hand) == 10 and dealt.ms_left > 0
    assert (
        client("GetTable", key=key, after_step=shown[0].observation.view.step).observation
        == dealt.observation
    )


def test_a_table_that_has_not_begun_is_cancelled_or_deleted_and_nobody_wins(client):
    made = client("CreateTable", **TABLE)
    key = client("JoinTable", invitation=made.invitations[0]).key
    with client.watch(made.spectator_key) as messages:
        next(messages)
        for _ in range(2):
            assert not client("Resign", key=key).observation.view.HasField("outcome")
        assert refusal(next, messages).reason == "CANCELLED"
    assert client.reason("JoinTable", invitation=made.invitations[1]) == "CANCELLED"
    assert client.reason("GetRecord", key=key) == "CANCELLED"

    made, (begun, _) = client("CreateTable", **TABLE), client.sit("sipa", "", "")
    assert client.reason("DeleteTable", table=made.table) == "BAD_TOKEN"
    assert client.reason("DeleteTable", table=made.table, host_key=made.spectator_key) == "BAD_KEY"
    assert client.reason("DeleteTable", table=begun.table, host_key=begun.host_key) == "HAS_BEGUN"
    for _ in range(2):
        client("DeleteTable", table=made.table, host_key=made.host_key)
    assert client.reason("JoinTable", invitation=made.invitations[0]) == "BAD_INVITATION"


def test_the_hosts_name_for_a_seat_stays_and_nobody_passes_for_the_house(client):
    made = client("CreateTable", game="sipa", seats=[{"name": "North"}, {}])
    for name in "house:expert", "HOUSE : simple", "h\u043eu\u200bse\uff1arandom":
        assert client.reason("JoinTable", invitation=made.invitations[1], name=name) == "INVALID_NAME"
        assert client.reason("FindTable", game="sipa", name=name) == "INVALID_NAME"
    for invitation in made.invitations:
        key = client("JoinTable", invitation=invitation, name="Housemate").key
    assert [seat.name for seat in client("GetTable", key=key).seats] == ["North", "Housemate"]


def test_the_host_invites_again_only_until_a_seat_has_played_and_all_can_see_that(client):
    made, keys = client.sit("sipa", "", "")
    hosted = {"table": made.table, "host_key": made.host_key}
    client.move(keys[0])
    assert client.reason("Reinvite", **hosted, seat=0) == "HAS_BEGUN"
    assert (
        client.reason("Reinvite", **hosted, seat=2) == client.reason("Reinvite", **hosted) == "INVALID_SEAT"
    )
    with client.watch(keys[0]) as messages:
        next(messages)
        key = client("JoinTable", invitation=client("Reinvite", **hosted, seat=1).invitation).key
        assert client.move(key)
        assert [seat.reinvited for seat in until(messages, lambda each: each.seats[1].played)[-1].seats] == [
            0,
            1,
        ]


def test_with_no_token_nobody_lists_tables_or_takes_a_seat_by_naming_it(client):
    made, _ = client.sit("sipa", "", "")
    assert client.reason("Reinvite", table=made.table, seat=0) == "BAD_TOKEN"
    assert client.reason("ListTables") == client.reason("ListResults") == "BAD_TOKEN"
    find = {"game": "sipa", "options": {"target": 77}, "player": "7"}
    client("FindTable", **find)
    assert client.reason("FindTable", **find) == "ALREADY_WAITING"
