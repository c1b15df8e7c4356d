"""Bots that play in a contest from their entrants' own machines."""

import json
import re
from contextlib import suppress

import pytest
from websockets import ConnectionClosed, InvalidStatus

from tests.contest.hosting import Hosted, archive
from tests.contest.remote import connected, enter, first_request, socket
from tests.language.mock import KEY, Mock
from tests.match.test_notes import saying
from tests.runner.support import records, trouble
from tests.support import cardhall, need, wait_for

ROSTER = "name\nana\nben\ncy\n"


def hosted(tmp_path, *flags, **file):
    file = {"own": "remote = true\nabsent_seconds = 2", "options": "max_rounds = 1"} | file
    return Hosted(tmp_path / "cup", ROSTER, ("--jobs", 1, *flags), **file)


def games_of(contest, name):
    return contest.ladder().get(name, {}).get("games", 0)


@pytest.mark.long
def test_a_remote_bot_is_checked_plays_the_ladder_outlasts_a_restart_and_plays_the_final(tmp_path):
    need("bwrap")
    said, bot = tmp_path / "said", tmp_path / "bot"
    saying(bot, {"note": "from afar"})
    with hosted(tmp_path, own="remote = true") as contest:
        keys = contest.keys()
        env = {"CARDHALL_KEY": keys["ana"]}
        failed = cardhall("connect", trouble("illegal", "fold"), "--to", contest.url, env=env, code=1)
        assert "fold" in failed.stdout and "fold" in contest.verdict(keys["ana"], 1)["problem"]
        cardhall("connect", bot, "--to", contest.url, env={"CARDHALL_KEY": "wrong"}, code=2)
        with connected(bot, contest.url, keys["ana"], said, "--jobs", 2) as client:
            wait_for(lambda: games_of(contest, "ana"))
            assert {name for name, row in contest.ladder().items() if row["remote"]} == {"ana"}
            assert "<b>connected" in contest.get("/me", keys["ana"])
            contest.stop()
            contest.start()
            before = games_of(contest, "ana")
            wait_for(lambda: games_of(contest, "ana") > before)
            client.terminate()  # As Ctrl-C, which a process in the background of a shell script ignores.
            assert client.wait(60) == 130
        contest.act("pause")
        contest.upload(keys["ben"], archive())
        wait_for(lambda: re.search(r"Missing:\s*<bdi[^>]*>ana", contest.get("/organiser", contest.organiser)))
        assert contest.ladder()["ana"]["faults"] == {}, "neither our restart nor a polite leave is a fault"

        contest.act("final")
        with connected(bot, contest.url, keys["ana"], said) as client:
            assert client.wait(120) == 0
        marks = {name: (row["status"], row["remote"]) for name, row in contest.marks().items()}
        assert marks == {"ana": ("played", "true"), "ben": ("played", "false"), "cy": ("no entry", "")}
        wait_for(lambda: "missing" not in contest.get("/organiser", contest.organiser).lower(), 10)
        games = records(contest.folder / "final")
        assert len({game["seed"] for game in games}) == len(games) == 4
        assert all("from afar" in game["notes"] and not game["result"]["faults"] for game in games)


@pytest.mark.long
def test_a_client_that_is_silent_floods_hangs_up_or_stays_away_costs_only_its_own_games(tmp_path):
    with hosted(tmp_path, "--no-sandbox") as contest:
        keys = contest.keys()
        contest.upload(
            keys["ben"], archive(trap="time.sleep(0.01)")
        )  # Or the ladder would take a whole core.
        with pytest.raises(InvalidStatus):
            socket(contest, keys["ana"])
        assert contest.call("/api/uploads?remote", keys["ana"], archive())[0] == 400
        enter(contest, keys["ana"])

        def faults():
            return contest.ladder()["ana"]["faults"]

        with socket(contest, keys["ana"]) as silent:
            first_request(silent)
            before = games_of(contest, "ben")
            wait_for(lambda: games_of(contest, "ben") > before)  # With the one worker that there is.
        wait_for(lambda: faults() == {"crash": 1})
        with socket(contest, keys["ana"]) as flooding, pytest.raises(ConnectionClosed):
            first_request(flooding)
            while True:
                flooding.pong(b"x" * 100)
        wait_for(lambda: faults() == {"crash": 2})
        with socket(contest, keys["ana"]) as cheating:
            cheating.send(json.dumps({"id": first_request(cheating)["id"], "outage": "I am losing"}))
            assert json.loads(cheating.recv(60))["kind"] == "protocol"
        wait_for(lambda: faults() == {"crash": 2, "protocol": 1})
        assert contest.ladder()["ben"]["faults"] == {}

        # In the final, it gets no second look at a deal that our own kill has cut short.
        contest.act("pause")
        contest.act("final")
        wait_for(lambda: "final is being played" in contest.get("/"))
        hands = []
        for _ in range(2):
            with socket(contest, keys["ana"]) as peeking:
                hands.append(first_request(peeking)["view"]["hand"])
                contest.process.kill()
                with suppress(ConnectionClosed):
                    peeking.recv(60)
            contest.process.wait()
            contest.start()
        assert hands[0] != hands[1]
        marks = contest.marks()
        assert (marks["ana"]["status"], marks["ben"]["score"]) == ("absent", "1.0")
        assert "4 games missed" in contest.get("/me", keys["ana"])


@pytest.mark.nightly
def test_two_remote_bots_meet_on_the_ladder_though_each_plays_one_game_at_a_time(tmp_path):
    saying(bot := tmp_path / "bot", {})
    with hosted(tmp_path, "--no-sandbox") as contest:
        keys = contest.keys()
        with connected(bot, contest.url, keys["ana"], tmp_path / "ana"):
            wait_for(lambda: games_of(contest, "ana"))
            with connected(bot, contest.url, keys["ben"], tmp_path / "ben"):
                wait_for(lambda: re.search(r'class="name">ben<', contest.get("/me", keys["ana"])))


@pytest.mark.nightly
def test_the_organisers_model_plays_with_a_key_that_only_their_file_has(tmp_path):
    with Mock() as mock:
        env = ", ".join(f'{name} = "{value}"' for name, value in mock.env.items())
        with hosted(tmp_path, top=f'bot = [{{ run = "llm:x", env = {{ {env} }} }}]') as contest:
            contest.upload(contest.keys()["ben"], archive())
            wait_for(lambda: games_of(contest, "llm:x"))
            contest.act("final")
            assert contest.marks()["llm:x"]["status"] == "played"
    having = [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    assert having == [contest.file]
