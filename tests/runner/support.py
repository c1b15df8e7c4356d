"""Writes leagues, runs them with the real command, and reads what they leave."""

import json
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from cardhall_tournament.config.league_file import read_league
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.runner.league_run import LeagueRun
from cardhall_tournament.runner.planning import plan
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.folder import writing
from cardhall_tournament.versions.field import Field
from tests.support import CARDHALL, ENV, cardhall, need

TROUBLE = Path(__file__).with_name("trouble.py")
# No test that is not about the clock may fail because the machine is busy.
PATIENT = {"move_ms": 30_000, "start_ms": 60_000}


def trouble(*words):
    return shlex.join([sys.executable, "-S", "-E", str(TROUBLE), *map(str, words)])


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


class League:
    """One round of SIPA a game, unless told otherwise. A bot is its `run`, or a table of keys."""

    def __init__(self, home, bots, **keys):
        self.home, self.bots, self.out = home, bots, home / "out"
        self.file = home / "league.toml"
        self.keys = {"game": "sipa", "deals": 2, "seed": "test", "options": {"max_rounds": 1}, **keys}
        self.keys["limits"] = PATIENT | keys.get("limits", {})

    def write(self):
        lines = [f"{key} = {_toml(value)}" for key, value in self.keys.items() if value is not None]
        for name, bot in self.bots.items():
            table = {"name": name, **(bot if isinstance(bot, dict) else {"run": bot})}
            lines += ["[[bot]]", *(f"{key} = {_toml(value)}" for key, value in table.items())]
        self.home.mkdir(exist_ok=True)
        self.file.write_text("\n".join(lines) + "\n")
        return ["run", str(self.file), "--out", str(self.out)]

    def run(self, *flags, **how):
        return cardhall(*self.write(), *flags, **how)

    @contextmanager
    def started(self, *flags):
        words = [CARDHALL, *self.write(), *map(str, flags)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(words, env=ENV, text=True, start_new_session=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def games(self, *flags):
        return export(self.out, *flags)

    def summary(self):
        return json.loads((self.out / "standings.json").read_text())

    def standings(self):
        return {row["name"]: row for row in self.summary()["standings"]}

    def faults(self):
        return [fault for game in self.games() for fault in game["result"]["faults"]]

    def query(self, sql):
        with closing(sqlite3.connect(f"{(self.out / 'results.sqlite').as_uri()}?mode=rw", uri=True)) as db:
            return db.execute(sql).fetchone()[0]

    def stored(self):
        """How many games the store holds, old versions' too. Safe to ask while it runs."""
        with suppress(sqlite3.OperationalError):
            return self.query("SELECT count(*) FROM games")
        return 0


def records(folder, *flags):
    """What `cardhall export` prints."""
    return [json.loads(line) for line in cardhall("export", folder, *flags).stdout.split("\n")[:-1]]


def export(folder, *flags):
    """The records, without what differs between two runs of the same games."""
    return [
        {key: value for key, value in record.items() if key not in ("played_at", "move_ms")}
        for record in records(folder, *flags)
    ]


def processes_naming(text):
    return [each for each in psutil.process_iter(["cmdline"]) if str(text) in (each.info["cmdline"] or ())]


def entry(folder, run="python3 bot.py", build=None):
    """A bot in a folder of its own."""
    folder.mkdir(parents=True)
    (folder / "bot.py").write_text(TROUBLE.read_text())
    (folder / "bot.toml").write_text(
        f"run = {json.dumps(run)}\n" + (f"build = {json.dumps(build)}\n" * bool(build))
    )
    return folder


@contextmanager
def service(address):
    words = [CARDHALL, "serve", "--listen", address]
    with subprocess.Popen(
        words, env={**ENV, "CARDHALL_TOKEN": "t0ken"}, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert any(address in line for line in server.stderr)
            yield server
        finally:
            server.terminate()


class Silent:
    """Keeps what a run says."""

    def __init__(self):
        self.said = []

    def say(self, text):
        self.said.append(text)

    def update(self, played, planned, verdict):
        pass


def play_here(league, stop=None, **settings):
    """Plays it in this process, as another program would. Gives what it said."""
    league.write()
    progress = Silent()
    described = read_league(league.file, progress.say)
    with writing(league.out) as store, closing(LocalPool(1)) as pool:
        run = LeagueRun(store, pool, Settings(league.out, stop=stop or Stop(), **settings), progress)
        run.prepare(plan(described, store.league, store.left_out, league.out))
        assert not run.play()
    return "\n".join(progress.said)


def identified(bot, league, folder):
    """Its version, or why it is broken."""
    return Field(league, folder, Stop()).identify(bot)


def git(folder, *words):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"
    subprocess.run([need("git"), *identity, *words], cwd=folder, check=True, capture_output=True)
