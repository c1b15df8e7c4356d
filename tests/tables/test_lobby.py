"""An app's calls, with the app at one server and its users at another."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from secrets import token_hex

import pytest

from tests.server.calling import refusal
from tests.tables.clients import TOKEN, Connect, until

CLOCKS = count(10_000)


@pytest.fixture
def find():
    """A request for a kind of game that no other test asks for."""
    return {"game": "sipa", "move_seconds": next(CLOCKS)}


def latest_cursor(app):
    cursor = ""
    while (page := app("ListResults", after=cursor)).results:
        cursor = page.cursor
    return page.cursor


def test_strangers_who_ask_at_once_and_twice_are_each_seated_once(pair, find):
    app, user = pair
    clients, secrets = [app, Connect(user.server, TOKEN)], [token_hex(8) for _ in range(9)]
    find |= {"game": "syncd", "players": 3}

    def ask(n):
        return clients[n % 2]("FindTable", **find, player=str(n // 2), retry_secret=secrets[n // 2])

    with ThreadPoolExecutor(18) as players:
        answers = list(players.map(ask, range(18)))
    assert answers[::2] == answers[1::2] and len({each.table for each in answers}) == 3
    for n, seated in enumerate(answers[::2]):
        table = user("GetTable", key=seated.key)
        assert (table.status, table.seats[seated.seat].player, table.hints) == ("playing", str(n), False)


def test_an_app_may_ask_again_for_its_player_and_one_who_leaves_frees_the_seat(pair, find):
    app, user = pair
    find |= {"game": "syncd"}
    first, leaver = (app("FindTable", **find, player=player) for player in "ab")
    assert app("FindTable", **find | {"bank_seconds": 1}, player="c").table != first.table
    user("Resign", key=leaver.key)
    assert user.reason("GetTable", key=leaver.key) == "BAD_KEY"
    assert [app("FindTable", **find, player=player).table for player in "bc"] == [first.table] * 2
    assert app("FindTable", **find, player="a") == first
    user.move(first.key)
    assert app("FindTable", **find, player="a").table != first.table


def test_all_who_ask_for_a_rematch_meet_at_one_new_table(pair):
    app, user = pair
    seats = [{"name": "North", "player": "n"}, {"bot": "random"}, {"player": "s"}]
    made = app("CreateTable", game="syncd", seats=seats, options={"max_rounds": 1}, bank_seconds=900)
    keys = [user("JoinTable", invitation=made.invitations[seat], name="Guest").key for seat in (0, 2)]
    assert user.reason("Rematch", key=keys[0]) == "GAME_NOT_OVER"
    for key in keys:
        user("Resign", key=key)
    assert user.reason("Rematch", key=made.spectator_key) == "SPECTATOR"
    withdrawn = user("Rematch", key=keys[1])
    assert [seat.wants_rematch for seat in app("GetTable", key=keys[0]).seats] == [False, False, True]
    user("Resign", key=withdrawn.key)

    with ThreadPoolExecutor(4) as players:
        answers = list(players.map(lambda n: pair[n % 2]("Rematch", key=keys[n // 2]), range(4)))
    assert answers[::2] == answers[1::2] and [each.seat for each in answers[::2]] == [1, 0]
    assert answers[0].table == answers[2].table != withdrawn.table
    table = user("GetTable", key=answers[0].key)
    assert [(seat.name, seat.player) for seat in table.seats] == [
        ("Guest", "s"),
        ("North", "n"),
        ("house:random", ""),
    ]
    assert (table.status, table.bank_seconds) == ("playing", 900) and table.seed_sha256 != made.seed_sha256


def test_a_new_invitation_ends_the_old_key_at_every_server_and_so_does_deleting(pair):
    app, user = pair
    made, keys = app.sit("sipa", "", "")
    move = user.move(keys[0])
    with user.watch(keys[0]) as messages:
        next(messages)
        lost, invitation = (app("Reinvite", table=made.table, seat=0).invitation for _ in range(2))
        assert user.reason("Move", **move) == "BAD_KEY"
        assert refusal(list, messages).reason == "BAD_KEY"
    for each in made.invitations[0], lost:
        assert user.reason("JoinTable", invitation=each) == "BAD_INVITATION"
    with user.watch(user("JoinTable", invitation=invitation).key) as messages:
        assert len(next(messages).observation.view.hand) == 4
        for _ in range(2):
            app("DeleteTable", table=made.table)
        assert refusal(list, messages).reason == "BAD_KEY"
    assert app.reason("Reinvite", table=made.table, seat=0) == "UNKNOWN_TABLE"


def test_a_seat_is_connected_while_it_has_a_stream_at_any_server(pair):
    app, user = pair
    made, keys = app.sit("sipa", "", "")
    with app.watch(made.spectator_key) as messages:

        def wait_until_connected(*seats):
            until(messages, lambda message: tuple(seat.connected for seat in message.seats) == seats)

        with user.watch(keys[1]) as own:
            assert next(own).seats[1].connected
            wait_until_connected(False, True)
            assert app("ListTables", page_size=1).tables[0].seats[1].connected
        wait_until_connected(False, False)


def test_tables_are_listed_newest_first_by_player_and_status(pair):
    app, user = pair
    player = f"'{token_hex(4)}%"
    made = [app("CreateTable", game="sipa", seats=[{"player": player}, {"bot": "random"}]) for _ in range(5)]
    keys = [user("JoinTable", invitation=each.invitations[0]).key for each in made[:3]]
    user("Resign", key=keys[1])
    ids = [each.table for each in made]

    def listed(**fields):
        tables, token = [], ""
        while token is not None:
            page = app("ListTables", page_size=2, page_token=token, **fields)
            tables, token = [*tables, *page.tables], page.next_page_token or None
        return tables

    assert [each.table for each in listed(player=player)] == ids[::-1]
    assert [each.table for each in app("ListTables", page_size=5).tables] == ids[::-1]
    assert app("ListTables", status="finished", page_size=1).tables[0].table == ids[1]
    for status, expected in ("waiting", [4, 3]), ("playing", [2, 0]), ("finished", [1]):
        assert [ids.index(each.table) for each in listed(player=player, status=status)] == expected
    table = listed(player=player, status="playing")[0]
    assert (table.game, table.status, table.acting_seats, table.seats[0].player) == (
        "sipa",
        "playing",
        [0],
        player,
    )
    for fields in {"status": "open"}, {"page_token": "x"}, {"page_size": -1}, {"player": "\0"}:
        assert app.reason("ListTables", **fields) == "INVALID_REQUEST"
    _, both = app.sit("sipa", "", "")
    for _ in range(2):  # After each seat's first, a move changes nothing here but whose turn it is.
        app.move(both[app.view(both[0]).acting_seats[0]])
    app.move(both[acting := app.view(both[0]).acting_seats[0]])
    assert app("ListTables", page_size=1).tables[0].acting_seats == [1 - acting]
    assert user.reason("ListTables") == "BAD_TOKEN"


def test_each_result_is_given_once_and_in_one_order_whichever_server_ended_its_game(pair):
    app, user = pair
    start, games = latest_cursor(app), [app.sit("sipa", "", "") for _ in range(6)]
    ours, heard, cursor = {made.table for made, _ in games}, [], start
    with ThreadPoolExecutor(6) as players:
        for n, (_, keys) in enumerate(games):
            players.submit(pair[n % 2], "Resign", key=keys[n % 2])
        while not ours <= {each.table for each in heard}:
            page = app("ListResults", after=cursor, wait_seconds=25)
            assert page.results
            heard, cursor = [*heard, *page.results], page.cursor
    user("Rematch", key=games[0][1][0])  # A change to a finished table is no second result.
    assert list(app("ListResults", after=start).results)[: len(heard)] == heard
    assert sum(each.table in ours for each in app("ListResults", after=start).results) == 6
    (first,) = (each for each in heard if each.table == games[0][0].table)
    assert first.record == user("GetRecord", key=games[0][1][1]).record and first.seats[0].resigned
    assert app.reason("ListResults", after="x") == "INVALID_REQUEST"
    assert user.reason("ListResults") == "BAD_TOKEN"
