"""The commands, the app and the example server of docs/guides/build-an-app.md."""

import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

from tests.pages.access import need_package
from tests.server.server import Server
from tests.support import ENV, ROOT, free_address, need, wait_for

GUIDE = (ROOT / "docs/guides/build-an-app.md").read_text()


@pytest.mark.parametrize("program", ["curl", "grpcurl"])
def test_the_guides_commands_print_what_they_show(server, program):
    need(program)
    text = GUIDE.replace("$ curl -s 127.0.0.1:3000", "")  # That is the guide's app, which has its own test.
    examples = re.findall(rf"^\$ ({program} (?:.*\\\n)*.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE)
    assert len(examples) >= 2
    for command, shown in examples:
        command = command.replace("127.0.0.1:8080", server.addresses["http"])
        command = command.replace("127.0.0.1:50051", server.address)
        env = {**ENV, "no_proxy": "127.0.0.1"}
        printed = subprocess.run(["bash", "-c", command], env=env, capture_output=True, text=True).stdout
        assert shown.strip()
        for piece in shown.split("…"):
            assert "".join(piece.split()) in "".join(printed.split()), command


def test_the_guides_app_is_generated_and_rates_each_game_once(web_extra, tmp_path):
    need("buf"), need("node"), need("curl")
    block = re.search(r"^\$ echo .*?^```", GUIDE, re.MULTILINE | re.DOTALL)[0]
    app_address, env = (
        free_address(),
        {**ENV, "CARDHALL": str(ROOT), "CARDHALL_TOKEN": "t", "no_proxy": "127.0.0.1"},
    )
    begin, install, *build, start, play, ask = re.findall(
        r"^\$ (.*)", block.replace("127.0.0.1:3000", app_address), re.M
    )
    # The packages that the guide installs are there already, at the versions in package.json.
    [*_, package] = map(need_package, install.removeprefix("npm install ").split())
    (tmp_path / "node_modules").symlink_to(package.parent.parent)

    def run(*commands, check=True):
        words = ["bash", "-ec", "\n".join(commands)]
        done = subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
        assert not (check and done.returncode), done.stderr
        return done.stdout

    with Server("--http", "127.0.0.1:0", "--tables", tmp_path / "tables.db", env=env) as server:
        for name, text in re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```', GUIDE, re.MULTILINE | re.DOTALL):
            text = text.replace("127.0.0.1:8080", server.addresses["http"])
            (tmp_path / name).write_text(text.replace("3000", app_address.partition(":")[2]))
        run(begin, *build)
        for is_restart in False, True:
            with subprocess.Popen(start.removesuffix(" &").split(), cwd=tmp_path, env=env) as app:
                try:
                    wait_for(lambda: run(ask, check=False))
                    if not is_restart:
                        assert run(play, "wait").count("The scores are") == 2
                    ratings = wait_for(lambda: json.loads(run(ask)))
                    games = json.loads(run(f"curl -s -H 'x-user: north' {app_address}/games"))
                finally:
                    app.kill()
            assert sorted(ratings.values()) == [1484, 1516] and ratings.keys() == {"north", "south"}
            assert [game["status"] for game in games] == ["finished"]


class Site:
    def __init__(self, address):
        self.address = address

    def post(self, path, **body):
        connection = HTTPConnection(self.address, timeout=60)
        connection.request("POST", path, json.dumps(body))
        with connection.getresponse() as response:
            return response.status, json.load(response)

    def open_page(self, key):
        """The observations that a player's page is sent. Closing it closes the page."""
        connection = HTTPConnection(self.address, timeout=60)
        connection.request("GET", f"/seats/{key}/stream")
        try:
            for line in connection.getresponse():
                if line.strip():
                    yield json.loads(line.removeprefix(b"data: "))
        finally:
            connection.close()


@contextmanager
def example_server(server, away_ms):
    env = {**ENV, "ENGINE": f"http://{server.addresses['http']}", "PORT": "0", "AWAY_MS": str(away_ms)}
    command = [need("node"), ROOT / "docs/examples/server.mjs"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as node:
        try:
            yield Site(node.stdout.readline().strip().removeprefix("http://"))
        finally:
            node.terminate()


@pytest.fixture
def site(server):
    with example_server(server, 3000) as site:
        yield site


def until(page, condition):
    return next(seen for seen in page if condition(seen))


def test_the_example_server(site):
    keys = site.post("/tables", game="syncd", options={"max_rounds": 1}, seed="1")[1]["keys"]
    pages = [site.open_page(key) for key in keys]
    first = [next(page) for page in pages]
    for seat, seen in enumerate(first):
        others = [card for other in first if other is not seen for card in other["view"]["hand"]]
        assert seen["view"]["seat"] == seat
        assert not any(f'"{word}"' in json.dumps(seen) for word in [*others, "seed"])

    status, no = site.post(f"/seats/{keys[0]}/move", move="bid 14")
    assert (status, no["rule"]) == (400, "bid-out-of-range")
    assert site.post("/seats/guess/move", move="bid 1")[0] == 404

    with ThreadPoolExecutor() as at_once:
        sent = at_once.map(lambda seat: site.post(f"/seats/{keys[seat]}/move", move=f"bid {seat}"), range(3))
        assert [status for status, _ in sent] == [200] * 3
    before = until(pages[0], lambda seen: seen["view"]["step"] == 3)
    assert before["view"]["syncd"]["bids"] == [0, 1, 2]

    reloaded = site.open_page(keys[0])
    assert next(reloaded) == {**before, "events": []}
    pages[0].close()

    # One player says goodbye, and the other's page just closes.
    site.post(f"/seats/{keys[1]}/leave")
    pages[2].close()
    for _ in range(13):
        seen = until(reloaded, lambda seen: seen["view"]["acting_seats"] == [0])
        assert site.post(f"/seats/{keys[0]}/move", move=seen["legal"][0])[0] == 200
    assert len(until(reloaded, lambda seen: "outcome" in seen["view"])["view"]["outcome"]["places"]) == 3


def test_the_example_servers_bots_wait_when_everybody_has_left(site):
    keys = site.post("/tables", game="sipa")[1]["keys"]
    for key in keys:
        site.post(f"/seats/{key}/leave")
    time.sleep(0.5)  # Time enough for bots to make dozens of moves.
    assert next(site.open_page(keys[1]))["view"]["step"] == 0
    page = site.open_page(keys[1])
    assert until(page, lambda seen: seen["legal"])["view"]["step"] == 1
