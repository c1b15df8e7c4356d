"""Small bots and leagues, and a run that goes on while a test does things to it."""

import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import psutil

from tests.support import CARDHALL, ENV

BOT = """\
#!/usr/bin/env -S python3 -S
import json, os, sys, time
{before}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print("on", os.environ.get("WORKER"), file=sys.stderr, flush=True)
        {each_game}
    if "id" in message:
        print(json.dumps({{"id": message["id"], "move": message.get("legal", [""])[{choice}]}}), flush=True)
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_bot(path, choice=0, before="", each_game=""):
    write(path, BOT.format(choice=choice, before=before, each_game=each_game)).chmod(0o755)
    return path


def write_league(home, bots, deals=3, top=""):
    """Each bot is a dict of its keys. house:random plays too."""
    tables = [
        "[[bot]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in bot.items())
        for bot in [*bots, {"name": "house", "run": "house:random"}]
    ]
    head = f'game = "sipa"\nseed = "7"\ndeals = {deals}\n{top}\n[options]\nmax_rounds = 1\n'
    # So that a busy machine changes no game.
    return write(
        home / "league.toml", f"{head}[limits]\nmove_ms = 60000\nstart_ms = 60000\n{''.join(tables)}"
    )


def faults(folder):
    standings = json.loads((folder / "standings.json").read_text())["standings"]
    return {each["name"]: each["faults"] for each in standings if each["faults"]}


def stored(folder):
    """How many games, so far."""
    try:
        with closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=rw", uri=True)) as db:
            return db.execute("SELECT count(*) FROM games").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def log(folder, bot):
    path = folder / "logs" / f"{bot}.log"
    return path.read_text() if path.exists() else ""


@contextmanager
def running(league, cluster, env=None):
    """The run's folder is `out`, and its messages are in `said`, both beside the league file."""
    with (league.parent / "said").open("w") as said:
        process = subprocess.Popen(
            [CARDHALL, "run", league, "--cluster", cluster.address, "--out", league.parent / "out"],
            env={**ENV, **(env or {})},
            stdout=subprocess.DEVNULL,
            stderr=said,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def held_league(home, tmp_path):
    """From its second game on, the bot leaves a file named for its worker, and waits for the file `go`."""
    hold = (
        f"games += 1\n        while games > 1 and not os.path.exists('{tmp_path}/go'):"
        f" open('{tmp_path}/' + os.environ['WORKER'], 'w'); time.sleep(0.05)"
    )
    write_bot(home / "bot" / "source.py", before="games = 0", each_game=hold)
    build = ["sh", "-c", f"echo $WORKER >> {tmp_path}/builds; cp source.py bot"]
    return write_league(home, [{"name": "a", "dir": "bot", "run": "./bot", "build": build}], deals=40)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
