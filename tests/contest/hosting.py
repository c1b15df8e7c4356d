"""A real contest server, and what its organiser and entrants do to it."""

import csv
import io
import json
import os
import pty
import subprocess
import urllib.error
import urllib.request
from contextlib import ExitStack
from urllib.parse import urlencode

from tests.runner.support import TROUBLE
from tests.support import CARDHALL, ENV, cardhall, free_address, wait_for
from tests.versions.archives import write_zip

FILE = """\
game = "{game}"
deals = 2
{top}
[options]
{options}
[limits]
move_ms = 30000
start_ms = 60000
[contest]
title = "<b>Cup</b>"
roster = "roster.csv"
{own}
"""


# Every final compares its entries with the house bots, whose rounds need not be played for each test.
_LIKENESS = {"seed": b"the same rounds in every test"}


def archive(habit="", trap="pass", more=None, **toml):
    """A zip of a bot that runs `trap` before each move."""
    source = TROUBLE.read_text().replace("def act(message):", f"def act(message):\n    {trap}")
    keys = {"run": f"python3 -S bot.py {habit}"} | toml
    files = {
        "bot.py": source,
        "bot.toml": "".join(f"{key} = {json.dumps(text)}\n" for key, text in keys.items()),
    }
    return write_zip(io.BytesIO(), files | (more or {})).getvalue()


class Hosted(ExitStack):
    def __init__(self, folder, roster="name\nana\nben\n", flags=("--jobs", 1), **file):
        super().__init__()
        self.folder, self.file, self.flags, self.address = (
            folder,
            folder / "contest.toml",
            flags,
            free_address(),
        )
        self.url, self.wrapper, self.tls = f"http://{self.address}", [], None
        folder.mkdir(exist_ok=True)
        (folder / "roster.csv").write_text(roster)
        (folder / "similar").mkdir(exist_ok=True)
        for name, content in _LIKENESS.items():
            (folder / "similar" / name).write_bytes(content)
        self.file.write_text(
            FILE.format(**{"game": "sipa", "top": "", "options": "target = 2", "own": ""} | file)
        )

    def __enter__(self):
        self.callback(self.stop)
        self.start()
        return self

    def start(self):
        """On a terminal, which is the only place to which it prints the organiser's link."""
        words = [*self.wrapper, CARDHALL, "contest", "serve", self.file, "--http", self.address, *self.flags]
        screen, terminal = pty.openpty()
        with (self.folder / "said").open("a") as said, open(screen) as printed:
            self.process = subprocess.Popen(map(str, words), env=ENV, stdout=terminal, stderr=said)
            os.close(terminal)
            try:
                self.organiser_link = printed.readline().split()[-1]
            except OSError:
                raise AssertionError(self.said) from None
        self.organiser = self.organiser_link.partition("#")[2]

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
        _LIKENESS.update(
            {path.name: path.read_bytes() for path in self.folder.glob(f"similar/{'?' * 64}.json")}
        )
        assert "Traceback" not in self.said, self.said

    @property
    def said(self):
        return (self.folder / "said").read_text()

    def keys(self, column="key"):
        return {row["name"]: row[column] for row in self.sheet("/keys.csv")}

    def printed_keys(self):
        printed = cardhall("contest", "keys", self.file).stdout
        return {row["name"]: row["key"] for row in csv.DictReader(printed.splitlines())}

    def call(self, path, key=None, body=None, headers=None):
        """The status and the body. A dict is sent as a form."""
        body = urlencode(body).encode() if isinstance(body, dict) else body
        headers = ({"authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        try:
            request = urllib.request.Request(self.url + path, body, headers)
            with urllib.request.urlopen(request, timeout=60, context=self.tls) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def get(self, path, key=None):
        status, body = self.call(path, key)
        assert status == 200, body
        return body.decode("utf-8-sig")

    def sheet(self, path):
        return [*csv.DictReader(self.get(path, self.organiser).splitlines())]

    def act(self, act, **form):
        return self.call("/act", self.organiser, {"act": act, **form})[0]

    def send(self, key, content):
        status, body = self.call("/api/uploads", key, content)
        assert status == 200, body
        return json.loads(body)["id"]

    def verdict(self, key, id):
        def checked():
            upload = json.loads(self.get(f"/api/uploads/{id}", key))
            return upload["status"] in ("accepted", "failed") and upload

        return wait_for(checked)

    def upload(self, key, content):
        return self.verdict(key, self.send(key, content))

    def summary(self):
        return json.loads(self.get("/api/standings"))

    def ladder(self):
        return {row["name"]: row for row in self.summary()["standings"]}

    def wait_until_playing(self, name, version):
        def playing():
            row = self.ladder().get(name)
            return row and row["version"] == version and row["games"] and row

        return wait_for(playing)

    def edit(self, old, new):
        self.file.write_text(self.file.read_text().replace(old, new))
        self.printed_keys()  # It takes the file up at once, where the server would take two seconds.

    def health(self):
        status, body = self.call("/healthz")
        return status, "problem" in json.loads(body)

    def marks(self):
        wait_for(lambda: self.call("/marks.csv", self.organiser)[0] == 200, 120)
        return {row["name"]: row for row in self.sheet("/marks.csv")}
