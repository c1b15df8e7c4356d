"""Entrants who play from their own machines: with the real command, or by hand on a WebSocket."""

import json
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support import CARDHALL, ENV

VERSION = "0" * 64


@contextmanager
def connected(bot, url, key, said, *flags, env=None):
    words = map(str, [CARDHALL, "connect", bot, "--to", url, *flags])
    env = ENV | {"CARDHALL_KEY": key} | (env or {})
    with said.open("a") as file, subprocess.Popen(words, env=env, stdout=file, stderr=file) as process:
        try:
            yield process
        finally:
            process.kill()
    assert "Traceback" not in said.read_text(), said.read_text()


def enter(contest, key):
    """Says that a bot has passed its checks, as `connect` does."""
    body = json.dumps({"version": VERSION, "checks": [["ok", "starts", "", ""]]}).encode()
    status, answer = contest.call("/api/uploads?remote", key, body)
    assert status == 200, answer
    assert contest.verdict(key, json.loads(answer)["id"])["status"] == "accepted"


def socket(contest, key, **more):
    url = f"ws://{contest.address}/api/remote/socket?version={VERSION}&jobs=1"
    return connect(url, additional_headers={"authorization": f"Bearer {key}"}, proxy=None, **more)


def first_request(socket):
    """Answers the hello, and gives the first request for a move."""
    while "legal" not in (message := json.loads(socket.recv(60))):
        if "id" in message:
            socket.send(json.dumps({"id": message["id"]}))
    return message
