"""Whole contests, from the first upload to the marks."""

import hashlib
import json
import re
import sqlite3
import ssl
import subprocess
import sys
import urllib.request
from contextlib import closing
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from tests.contest.hosting import Hosted, archive
from tests.pools.dask.cluster import Cluster
from tests.runner.support import records
from tests.support import CARDHALL, ENV, ROOT, cardhall, cardhall_process, free_address, need, wait_for
from tests.test_docs import BLOCK


@pytest.fixture(autouse=True)
def _bubblewrap():
    need("bwrap")


def query(contest, sql):
    with closing(sqlite3.connect(contest.folder / "contest.sqlite")) as db, db:
        return db.execute(sql).fetchall()


def test_a_course_from_its_roster_to_its_marks(tmp_path):
    roster = (
        "Name;Team;Student number;Score\nana;reds;=1+1;7\nben;reds;2;\ncho;;3;\ndee;;4;\neve;;5;\nfay;;6;\n"
    )
    with Hosted(tmp_path / "cup", roster, flags=()) as contest:
        keys = contest.printed_keys()
        promise = contest.summary()["seeds"][0]["sha256"]
        contest.act("pause")  # The ladder takes every core that it is given, so it plays only when needed.
        cardhall("new-bot", tmp_path / "starter")
        cardhall("submit", tmp_path / "starter", "--to", contest.url, env={"CARDHALL_KEY": keys["ana"]})
        (tmp_path / "bad.zip").write_bytes(archive(build="sh -c 'echo no compiler; false'"))
        failed = cardhall(
            "submit", tmp_path / "bad.zip", "--to", contest.url, env={"CARDHALL_KEY": keys["dee"]}, code=1
        )
        assert "no compiler" in failed.stdout

        # A failure leaves the last working version playing, and an earlier one can be chosen.
        first, second, third = (
            contest.upload(keys["ben"], archive(habit)) for habit in ("", "last", "crash")
        )
        assert [each["status"] for each in (first, second, third)] == ["accepted", "accepted", "failed"]
        assert "my last words" in third["problem"]
        contest.act("resume")
        contest.wait_until_playing("ben", second["version"])
        assert contest.call("/choose", keys["ben"], {"upload": third["id"]})[0] == 404
        assert contest.call("/choose", keys["ben"], {"upload": first["id"]})[0] == 200
        contest.wait_until_playing("ben", first["version"])
        assert contest.ladder()["house:simple"]["rating"] == 0

        # The final waits for the check of an upload that came in time.
        contest.upload(keys["fay"], archive())
        contest.act("pause")
        slow = archive(build="sleep 2")
        late = contest.send(keys["cho"], slow)
        assert 'href="#starters"' in contest.get("/me", keys["eve"])
        assert contest.act("final") == 200
        assert contest.call("/api/uploads", keys["eve"], archive())[0] == 403
        assert 'href="#starters"' not in contest.get("/me", keys["eve"]), "it is too late to begin"
        assert contest.call("/choose", keys["ben"], {"upload": second["id"]})[0] == 403
        marks = contest.marks()
        statuses = dict.fromkeys(["ana", "ben", "cho", "fay"], "played") | {
            "dee": "broken",
            "eve": "no entry",
        }
        assert {name: row["status"] for name, row in marks.items()} == statuses
        assert (marks["ana"]["Student number"], marks["ana"]["roster Score"]) == ("'=1+1", "7")
        assert marks["ana"]["team_rank"] == marks["ben"]["team_rank"] != ""
        assert (marks["ben"]["version"], marks["cho"]["version"]) == (
            first["version"],
            contest.verdict(keys["cho"], late)["version"],
        )
        games = records(contest.folder / "final")
        assert len(games) == 5 * 4
        tables = [game["bots"] for game in games] + [
            json.loads(row[0]) for row in query(contest, "SELECT names FROM tables")
        ]
        assert not any({"ana", "ben"} <= {*table} for table in tables)

        game = next(game for game in games if {*game["bots"]} == {"cho", "fay"})
        links = re.findall(
            r'href="(version\?[^"]+)', contest.get(f"/dispute?game={game['id']}", contest.organiser)
        )
        assert contest.call("/" + links[game["bots"].index("cho")], contest.organiser) == (200, slow)

        assert game["id"] in contest.get("/games?show=final", keys["cho"])
        assert game["id"] not in contest.get("/games?show=final", keys["ana"])
        assert game["id"] in contest.get(f"/final-game?id={game['id']}")
        assert game["id"] in contest.get(f"/dispute?game={game['id']}&watch", contest.organiser)

        # Correcting a finalist's name would otherwise change everybody's marks.
        (contest.folder / "roster.csv").write_text(roster.replace("cho", "Cho"))
        assert "'cho'" in cardhall("contest", "keys", contest.file, code=2).stderr
        renamed = roster.replace("Score", "Score;Renamed from").replace("cho;;3;", "Cho;;3;;cho")
        (contest.folder / "roster.csv").write_text(renamed)
        assert "'cho'" in cardhall("contest", "keys", contest.file, code=2).stderr
        (contest.folder / "roster.csv").write_text(roster.replace("eve", "Eve"))
        assert "Eve" in contest.printed_keys()
        assert contest.act("disqualify", entrant=6) == 200
        assert (contest.marks()["fay"]["status"], contest.marks()["fay"]["rank"]) == ("disqualified", "")
        assert contest.marks().keys() == marks.keys() - {"eve"} | {"Eve"}
        assert "Student number" not in contest.get("/final")
    assert not any(key in contest.said for key in [*keys.values(), contest.organiser])

    cardhall("contest", "publish", contest.file, "--to", tmp_path / "public")
    site = "".join(path.read_text() for path in (tmp_path / "public").iterdir())
    assert not any(
        secret in site for secret in [*keys.values(), "Student number", str(tmp_path), "no compiler"]
    )
    published = json.loads((tmp_path / "public/standings.json").read_text())
    [seed] = published["seeds"]
    assert published["copies"] == []
    assert hashlib.sha256(seed["seed"].encode()).hexdigest() == promise
    (tmp_path / "replayed.jsonl").write_text(
        cardhall("replay", tmp_path / "public/games.jsonl", "--json").stdout
    )
    [check] = [
        text
        for _, title, text in BLOCK.findall((ROOT / "docs/guides/host-a-contest.md").read_text())
        if title == "check.py"
    ]
    subprocess.run([sys.executable, "-c", check], cwd=tmp_path, check=True)


@pytest.mark.nightly
def test_kills_lose_no_upload_and_count_no_game_twice(tmp_path):
    with Hosted(tmp_path, "name\n" + "".join(f"{number}\n" for number in range(3))) as contest:
        sent = []
        for key in contest.keys().values():
            games = contest.summary()["games"]
            sent.append((key, contest.send(key, archive(build=f"sh -c 'echo {len(sent)} > made'"))))
            if len(sent) > 1:
                wait_for(lambda: contest.summary()["games"] > games)  # noqa: B023
            victim = psutil.Process(contest.process.pid)
            for each in [*victim.children()[: len(sent) % 2], victim]:
                each.kill()
            contest.process.wait()
            contest.start()
        assert [contest.verdict(key, id)["status"] for key, id in sent] == ["accepted"] * 3
        wait_for(lambda: all(contest.ladder().get(name, {}).get("games") for name in "012"))

        # The pages outlive the process that plays, and it is started again.
        psutil.Process(contest.process.pid).children()[0].kill()
        games = contest.summary()["games"]
        wait_for(lambda: contest.summary()["games"] > games)
    counts = (
        "SELECT count(*) * 2 FROM games",
        "SELECT sum(games) FROM players",
        "SELECT sum(games) FROM pairs",
    )
    assert len({query(contest, sql)[0] for sql in counts}) == 1
    assert query(contest, "SELECT count(DISTINCT seed) = count(*) FROM seeds") == [(1,)]


@pytest.mark.nightly
def test_changed_files_are_taken_up_and_the_deadline_starts_the_final(tmp_path):
    with Hosted(
        tmp_path, game="syncd", top="players = 5", options="max_rounds = 1", own="replays_mb = 1"
    ) as contest:
        keys = contest.keys()
        # So that the store passes its limit after tens of games, and not after many hundreds.
        query(contest, "INSERT INTO meta VALUES ('padding', zeroblob(880000))")
        old = contest.upload(keys["ana"], archive())["version"]
        wait_for(lambda: (query(contest, "SELECT min(id) FROM games")[0][0] or 0) > 1)
        assert "Watch" in contest.get("/games", keys["ana"])

        contest.act("pause")
        text = contest.file.read_text()
        contest.file.write_text(text.replace("players = 5", "players = 4"))
        wait_for(lambda: "make another contest" in contest.get("/organiser", contest.organiser))
        (tmp_path / "roster.csv").write_text("name\nana\ncho\n")
        contest.file.write_text(text.replace("30000", "20000").replace("max_rounds = 1", "max_rounds = 2"))
        wait_for(lambda: contest.keys().keys() == {"ana", "cho"})
        contest.act("resume")
        assert contest.keys()["ana"] == keys["ana"]
        assert contest.call("/api/uploads", keys["ben"], archive())[0] == 403
        wait_for(lambda: contest.ladder().get("ana", {"version": old})["version"] != old)

        soon = datetime.now(UTC) + timedelta(seconds=1)
        with contest.file.open("a") as file:
            file.write(f"deadline = {soon.isoformat()}\n")
        assert contest.marks()["ana"]["games"] == "10"
        promise = contest.summary()["seeds"]
        assert contest.act("deadline", deadline="2999-01-01T00:00:00Z") == 409
        assert contest.act("reopen") == 200
        assert contest.summary()["seeds"] != promise
        assert contest.call("/games?show=final", keys["ana"])[0] == 404
        assert contest.upload(keys["ana"], archive("last"))["status"] == "accepted"


@pytest.mark.nightly
def test_a_renamed_entrant_keeps_their_key_upload_games_and_log(tmp_path):
    with Hosted(tmp_path) as contest:
        key, content = contest.keys()["ana"], archive(trap="print('a thought', file=sys.stderr)")
        version = contest.upload(key, content)["version"]
        games = contest.wait_until_playing("ana", version)["games"]
        contest.act("pause")
        wait_for(lambda: "a thought" in contest.get("/log", key))
        (tmp_path / "roster.csv").write_text("name,renamed from\nAnna,ana\nben\n")
        assert contest.wait_until_playing("Anna", version)["games"] >= games
        assert (contest.keys()["Anna"], "ana" in contest.ladder()) == (key, False)
        assert "a thought" in contest.get("/log", key)
        assert contest.act("add", name="ana") == 400

        [number, *_] = re.findall(r"game\?number=(\d+)", contest.get("/games", key))
        [game_id, *_] = re.findall(r'"id": ?"([\w-]+)"', contest.get(f"/game?number={number}", key))
        [link] = re.findall(
            r'href="(version\?[^"]+)', contest.get(f"/dispute?game={game_id}", contest.organiser)
        )
        assert contest.call(f"/{link}", contest.organiser) == (200, content)

        contest.act("final")
        marks = {name: row["status"] for name, row in contest.marks().items()}
        assert (marks["Anna"], "ana" in marks) == ("played", False)
    assert query(contest, "SELECT count(*) FROM players WHERE entrant_id = 1") == [(1,)]


@pytest.mark.nightly
def test_it_plays_on_a_cluster_and_serves_tls(tmp_path):
    words = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext "
        "subjectAltName=IP:127.0.0.1 -keyout key -out cert"
    )
    subprocess.run([need("openssl"), *words.split()], cwd=tmp_path, check=True, capture_output=True)
    with Cluster(tmp_path / "cluster", hidden=tmp_path / "cup") as cluster:
        flags = "--cluster", cluster.address, "--tls-cert", tmp_path / "cert", "--tls-key", tmp_path / "key"
        contest = Hosted(tmp_path / "cup", flags=flags)
        contest.url, contest.tls = (
            f"https://{contest.address}",
            ssl.create_default_context(cafile=tmp_path / "cert"),
        )
        cluster.add_workers("only")
        with contest:
            upload = contest.upload(
                contest.keys()["ana"], archive(run="python3 made.py", build="cp bot.py made.py")
            )
            assert contest.wait_until_playing("ana", upload["version"])["faults"] == {}
            assert cluster.copies()
            contest.act("final")
            assert contest.marks()["ana"]["games"] == "4"


def test_it_refuses_to_start_without_the_sandbox(tmp_path):
    file = Hosted(tmp_path).file
    assert (
        "--no-sandbox"
        in cardhall_process("contest", "serve", file, env={"PATH": str(tmp_path)}, code=2).stderr
    )
    file.write_text("sandbox = false\n" + file.read_text())
    assert (
        "--no-sandbox" in cardhall_process("contest", "serve", file, "--http", free_address(), code=2).stderr
    )


@pytest.mark.nightly
def test_the_demonstration_has_three_entries_playing(tmp_path):
    address = free_address()
    words = ["sh", ROOT / "tournament/examples/contest.sh", tmp_path / "demo", address]
    with subprocess.Popen(words, env=ENV, stdout=subprocess.PIPE, text=True) as demo:
        try:
            assert "/organiser#" in demo.stdout.readline()
            assert "/me#" in demo.stdout.readline()

            def names():
                with urllib.request.urlopen(f"http://{address}/api/standings") as response:
                    return {row["name"] for row in json.load(response)["standings"]}

            wait_for(lambda: names() >= {"starter", "example", "first-legal"})
        finally:
            demo.terminate()
    assert demo.returncode == 0


def test_the_systemd_service_is_sound_and_its_command_serves(tmp_path):
    unit = (
        (ROOT / "deploy/systemd/cardhall-contest.service")
        .read_text()
        .replace("/opt/cardhall/bin/cardhall", CARDHALL)
    )
    (tmp_path / "contest.service").write_text(unit)
    checked = subprocess.run(
        [need("systemd-analyze"), "verify", tmp_path / "contest.service"], capture_output=True
    )
    assert (checked.returncode, checked.stderr) == (0, b"")
    command = re.search(r"^ExecStart=(.*)", unit.replace("\\\n", ""), re.MULTILINE)[1].split()
    flags = [
        free_address() if word.startswith("127.0.0.1:") else word
        for word in command[command.index("--url") :]
    ]
    with Hosted(tmp_path / "cup", flags=flags) as contest:
        assert contest.keys("link")["ana"].startswith("https://cup.example.com/cup/me#")
