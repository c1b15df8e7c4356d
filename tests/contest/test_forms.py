"""A contest's forms do nothing twice, and its pages say what has happened and to which upload."""

import asyncio
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing

import httpx
import pytest

from cardhall_tournament.contest.remote.relay import Relay
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.contest.web.app import build_app
from cardhall_tournament.contest.web.visits import Site
from tests.contest.hosting import Hosted, archive
from tests.support import need, wait_for


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    need("bwrap")
    own = 'open = true\njoin_code = "sesame"\ndeadline = 2990-01-01T00:00:00Z'
    with Hosted(tmp_path_factory.mktemp("forms"), "name\nana\nben\ncho\ndee\n", own=own) as contest:
        contest.act("pause")
        yield contest


def query(contest, sql):
    with closing(sqlite3.connect(contest.folder / "contest.sqlite")) as db:
        return db.execute(sql).fetchall()


def test_a_registration_sent_twice_signs_one_entrant_in_and_another_form_cannot(contest):
    def register(form):
        with httpx.Client(follow_redirects=True, trust_env=False) as browser:
            return browser.post(
                f"{contest.url}/register", data={"name": "Alpha", "code": "sesame", "form": form}
            )

    forms = [re.search(r'name="form" value="(\w+)"', contest.get("/"))[1] for _ in range(2)]
    first, again, other = map(register, [forms[0], *forms])
    key = contest.keys()["Alpha"]
    assert (key in first.text, key in again.text, key in other.text) == (True, True, False)
    assert other.status_code == 400


def test_the_organisers_forms_act_once(contest):
    old = contest.keys()["dee"]
    for act, form in [
        ("add", {"name": "eve", "form": "1"}),
        ("new key", {"entrant": 4, "key": old[:8]}),
        ("disqualify", {"entrant": 4}),
        ("deadline", {"deadline": "2991-01-01T00:00:00Z"}),
    ]:
        before = query(contest, "SELECT * FROM acts")
        assert contest.act(act, **form) == 200
        acts, keys = query(contest, "SELECT * FROM acts"), contest.keys()
        assert contest.act(act, **form) == 200
        assert (query(contest, "SELECT * FROM acts"), contest.keys()) == (acts, keys)
        assert len(acts) == len(before) + 1
    assert contest.keys()["dee"] != old


def test_an_upload_sent_twice_is_one_and_an_overtaken_one_is_replaced(contest):
    key, slow = contest.keys()["ana"], archive(build="sleep 2")
    first = contest.send(key, slow)
    assert contest.send(key, slow) == first
    wait_for(lambda: json.loads(contest.get(f"/api/uploads/{first}", key))["status"] == "checking")
    contest.send(key, archive("last"))
    contest.upload(key, archive())
    assert re.findall(r'<details[^>]* data-status="(\w+)"', contest.get("/me", key)) == [
        "accepted",
        "replaced",
        "accepted",
    ]


def test_an_entrant_gets_a_starter_for_the_game_and_advice_that_they_can_follow(contest):
    key, starter = contest.keys()["ben"], contest.call("/starter?language=python")[1]
    source = zipfile.ZipFile(io.BytesIO(starter)).read("bot/bot.py").decode()
    assert "last trick" in source and "discard" not in source
    port = contest.address.rpartition(":")[2]  # The contest's own, which the sandbox must not reach.
    dials = archive(trap=f"import socket; socket.create_connection(('127.0.0.1', {port}))")
    assert "the sandbox has no network" in contest.upload(key, dials)["problem"]
    for build in "../cargo build", "no-such-cargo build":
        assert "use another language" in contest.upload(key, archive(build=build))["problem"]


def test_a_refusal_is_a_page_that_leads_on(contest):
    for path in "/final", "/me", "/organiser", "/manual/games/none.md":
        status, page = contest.call(path)
        assert status in (401, 404) and b"the leaderboard</a>" in page and b'organiser">Organiser' in page


@pytest.mark.quick
def test_a_bug_or_a_lost_store_is_answered_in_words(tmp_path, monkeypatch):
    site = Site(tmp_path, take_up(Hosted(tmp_path).file, tmp_path, sandbox=False), "http://testserver")
    transport = httpx.ASGITransport(build_app(site, Relay(site, "")), raise_app_exceptions=False)
    client = httpx.AsyncClient(transport=transport, base_url=site.url)
    monkeypatch.setattr(site, "draw_ladder", lambda: 1 / 0)
    page = asyncio.run(client.get("/"))
    assert page.status_code == 500 and "Tell the organiser" in page.text and "<nav" in page.text
    (tmp_path / "contest.sqlite").write_bytes(b"no store" * 1000)
    page = asyncio.run(client.get("/guide"))
    assert page.status_code == 503 and "Try again" in page.text


@pytest.mark.nightly
def test_an_extension_outlasts_an_early_final_and_reopening_twice_draws_one_seed(contest):
    contest.upload(contest.keys()["cho"], archive())
    contest.act("deadline", deadline="2995-05-05T00:00:00Z")
    assert (contest.act("final"), contest.act("final")) == (200, 200)
    contest.marks()
    assert "with upload 1," in contest.get("/me", contest.keys()["cho"])
    contest.act("reopen")
    seeds = contest.summary()["seeds"]
    contest.act("reopen")
    assert contest.summary()["seeds"] == seeds
    assert "2995-05-05" in contest.get("/")
