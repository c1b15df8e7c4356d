"""What a contest refuses, and what it keeps from those who may not see it."""

import io
import json
import os
import re
import socket
import sqlite3
import urllib.request
from contextlib import closing

import httpx
import pytest

from tests.contest.hosting import Hosted, archive
from tests.support import ROOT, cardhall, need, wait_for
from tests.versions.archives import FILES, write_zip

# The checks' games are always the same, and in none of them does its first hand hold these two cards.
SLIPS = (
    "assert message['view']['step'] > 1 or not {'7H', 'KS'} <= {*message['view']['hand']}, 'private words'"
)


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    need("bwrap")
    own = 'upload_mb = 1\nuploads_per_hour = 3\nopen = true\njoin_code = "sesame"'
    folder, roster = tmp_path_factory.mktemp("guards"), "name\nana\nben\ncho\ndee\neve\n"
    folder.chmod(0o755)  # Root's bots are another user.
    with Hosted(folder / "cup", roster, top='read = [".."]', own=own) as contest:
        (folder / "book").touch()
        yield contest


def test_no_entrant_sees_what_is_anothers(contest):
    keys = contest.keys()
    doors = [
        contest.folder / name
        for name in ("roster.csv", "contest.toml", "contest.sqlite", "uploads", "../book")
    ]
    doors = [os.path.normpath(door) for door in doors]
    nosy = f"assert [*filter(os.path.exists, {doors})] == {doors[-1:]}"
    own, rivals = (
        contest.upload(keys["ana"], archive(trap=nosy)),
        contest.upload(keys["ben"], archive(trap=SLIPS)),
    )
    assert (own["problem"], rivals["problem"]) == ("", "")

    def faulted():
        page = contest.get("/games?show=faulted", keys["ben"])
        return re.findall(r">ana</bdi>(?:(?!<tr>).)*?number=(\d+)", page, re.DOTALL)

    [game, *_] = wait_for(faulted)
    assert all("private words" in contest.get(path, keys["ben"]) for path in ("/me", "/log"))
    pages = (
        "/",
        "/api/standings",
        "/me",
        "/log",
        "/games",
        f"/game?number={game}",
        f"/transcript?number={game}",
    )
    seen = "".join(contest.get(path, keys["ana"]) for path in pages)
    with closing(sqlite3.connect(contest.folder / "contest.sqlite")) as db:
        seeds = db.execute(
            "SELECT seed FROM seeds UNION SELECT trim(value, '\"') FROM meta WHERE key = 'final_seed'"
        )
        secrets = ["private words", "sesame", contest.organiser, *keys.values(), *(seed for (seed,) in seeds)]
    assert [secret for secret in secrets if secret in seen] == []
    for path in f"/api/uploads/{rivals['id']}", f"/game?number={game}", f"/transcript?number={game}":
        assert (contest.call(path, keys["cho"])[0], contest.call(path)[0]) == (404, 401)
    assert contest.call("/choose", keys["cho"], {"upload": rivals["id"]})[0] == 404
    for path in (
        "/organiser",
        "/keys.csv",
        "/marks.csv",
        "/dispute?game=x",
        "/version?upload=x",
        "/link?entrant=2",
    ):
        assert contest.call(path, keys["ana"])[0] == 401
    assert contest.call("/act", keys["ana"], {"act": "pause"})[0] == 401
    contest.act("pause")


def test_bad_archives_fail_with_their_cause_and_the_rate_is_limited(contest):
    key = contest.keys()["dee"]
    escapes, swells = (
        write_zip(io.BytesIO(), FILES | more).getvalue() for more in ({"../x": ""}, {"x": " " * 6_000_000})
    )
    for content, cause in (escapes, "../x"), (swells, "5 MiB"), (b"Dear organiser", "zip"):
        upload = contest.upload(key, content)
        assert (upload["status"], cause in upload["problem"], str(contest.folder) in upload["problem"]) == (
            "failed",
            True,
            False,
        )
    assert contest.call("/api/uploads", key, archive())[0] == 429


@pytest.mark.parametrize(("name", "status"), [("eve", b"413"), (None, b"401")])
def test_an_upload_is_refused_before_its_body_is_sent(contest, name, status):
    head = f"POST /api/uploads HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {contest.keys().get(name)}\r\n"
    with socket.create_connection(contest.address.split(":"), 30) as client:
        client.sendall(f"{head}content-length: 2000000\r\n\r\n".encode())
        assert client.recv(100).split()[1] == status


def test_a_body_of_no_stated_length_is_cut_off_at_the_limit(contest):
    assert contest.call("/api/uploads", contest.keys()["eve"], iter([b"x" * 600_000] * 2))[0] == 413
    assert not [*contest.folder.glob("uploads/.*")]


def test_a_cookie_alone_changes_nothing(contest):
    for key, page, path in (
        (contest.organiser, "/organiser", "/act"),
        (contest.keys()["eve"], "/me", "/api/uploads"),
    ):
        request = urllib.request.Request(f"{contest.url}/session", b"", {"authorization": f"Bearer {key}"})
        with urllib.request.urlopen(request) as response:
            cookie = {"cookie": response.headers["set-cookie"].partition(";")[0]}
            assert response.headers["referrer-policy"] == "no-referrer"
        assert contest.call(page, headers=cookie)[0] == 200
        assert contest.call(path, body={"act": "final", "token": "guess"}, headers=cookie)[0] == 403


def test_registering_needs_the_code_and_a_free_name_and_a_replaced_key_is_dead(contest):
    def register(name, code="sesame"):
        return httpx.post(
            f"{contest.url}/register", data={"name": name, "code": code}, trust_env=False
        ).status_code

    assert register("zed", "wrong") == 403
    assert [register(name) for name in ("ana", "Ana", " ", "house:expert", "x" * 101, "=zed")] == [
        400
    ] * 5 + [303]
    key = contest.keys()["'=zed"]
    assert contest.act("new key", entrant=6) == 200
    assert (contest.call("/me", key)[0], contest.call("/me", contest.keys()["'=zed"])[0]) == (401, 200)
    cardhall("submit", ROOT / "bots/examples/python", "--to", contest.url, env={"CARDHALL_KEY": key}, code=2)
    assert 429 in [register("zed", "wrong") for _ in range(60)]


def test_the_manual_and_the_league_file_are_served_and_nothing_beside_them(contest, tmp_path):
    for link in re.findall(r'href="((?:manual|starter)[^"#]*)', contest.get("/guide")):
        assert contest.call(f"/{link}")[0] == 200
    assert [contest.call(f"/manual/{path}")[0] for path in ("../README.md", "%2e%2e/README.md", "x.md")] == [
        404
    ] * 3
    (tmp_path / "league.toml").write_text(contest.get("/league.toml"))
    (tmp_path / "bot.zip").write_bytes(contest.call("/starter?language=python")[1])
    assert json.loads(
        cardhall("check-bot", "bot.zip", "--league", "league.toml", "--json", cwd=tmp_path).stdout
    )["passed"]
