"""What the tests of bots share."""

import json
import re
import subprocess
import tomllib

import cardhall
from cardhall.engine.games import GAMES
from cardhall_bots import house
from cardhall_tournament.config.league import Limits
from cardhall_tournament.match import protocol
from cardhall_tournament.match.engines import LocalGame
from tests.support import ENV


def lines_of(game, seed="lines", bot_seed=7, rounds=2, **house_rules):
    """All that seat 0 is sent in a game between house bots, at the game's largest table."""
    options = cardhall.start(game, options={"max_rounds": rounds, **house_rules}).options
    players = max(GAMES[game].seating(options))
    table = LocalGame(game, players, options, seed)
    lines = [protocol.hello(game, players, options, Limits()), protocol.start(0, bot_seed)]
    while table.acting_seats:
        for seat, observation in [(seat, table.observe(seat)) for seat in table.acting_seats]:
            if seat == 0:
                lines.append(protocol.act(len(lines), 3000, observation))
            table.apply(seat, house.choose("simple", observation, 1))
    return [*lines, protocol.end(table.outcome, table.observe(0).events)]


def command_of(folder):
    return tomllib.loads((folder / "bot.toml").read_text())["run"]


def feed(command, lines, cwd):
    return subprocess.run(
        command, shell=True, input=b"".join(lines), cwd=cwd, env=ENV, capture_output=True, timeout=120
    )


def replies(done):
    assert done.returncode == 0, done.stderr.decode()
    return [json.loads(line) for line in done.stdout.splitlines() if line]


def moves_of(folder, lines):
    return [reply["move"] for reply in replies(feed(command_of(folder), lines, folder)) if "move" in reply]


def games_passed(said):
    """The games that check-bot has played, if none of its lines failed, was skipped or has a note."""
    assert not re.search("^(FAIL|skip|note)", said, re.MULTILINE), said
    return [
        word for line in said.splitlines() if line.startswith("ok") for word in line.split() if word in GAMES
    ]


def standings(folder):
    return {bot["name"]: bot for bot in json.loads((folder / "standings.json").read_text())["standings"]}
