"""The runner against a bare pipe, two jobs against one, and the time of --help.

Each figure is measured three times, or as often as the one argument says.
"""

import json
import os
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.measure import HEADER, compare, rate
from cardhall_bots.starters import write_starter
from cardhall_tournament.config.league import Limits
from cardhall_tournament.match import protocol
from cardhall_tournament.match.engines import LocalGame
from cardhall_tournament.process.replies import read_reply

CARDHALL = str(Path(sys.executable).with_name("cardhall"))
DEALS = 150
STARTER_DEALS = 1000  # It knocks early, so it needs these for as many moves.
MAX_ROUNDS = 20
# It does what any bot must, and no more: it reads the request and answers with one of the legal moves.
BOT = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        legal = message.get("legal", [""])
        sys.stdout.write(json.dumps({"id": message["id"], "move": legal[message["id"] % len(legal)]}) + "\\n")
        sys.stdout.flush()
"""
# It makes the same moves, and looks at nothing but the id and the legal moves.
COMPILED_BOT = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *id = strstr(line, "\"id\":"), *legal = strstr(line, "\"legal\":["), *moves[256] = {""};
        if (!id) continue;
        int number = atoi(id + 5), count = !legal;
        for (char *move = legal ? strtok(legal + 9, "\",]}\n") : NULL; move; move = strtok(NULL, "\",]}\n"))
            moves[count++] = move;
        printf("{\"id\":%d,\"move\":\"%s\"}\n", number, moves[number % count]);
        fflush(stdout);
    }
}
"""


def python_bot(home: Path) -> list[str]:
    (home / "bot.py").write_text(BOT)
    return [sys.executable, "-S", str(home / "bot.py")]


def compiled_bot(home: Path) -> list[str]:
    subprocess.run(["cc", "-O2", "-o", home / "bot", "-x", "c", "-"], input=COMPILED_BOT.encode(), check=True)
    return [str(home / "bot")]


def c_starter(home: Path) -> list[str]:
    write_starter("c", home)
    subprocess.run(tomllib.loads((home / "bot.toml").read_text())["build"], shell=True, cwd=home, check=True)
    return [str(home / "bot")]


class Bench:
    def __init__(self, home: Path, write_bot: Callable[[Path], list[str]]) -> None:
        home.mkdir()
        self._home, self._numbers, self._bot = home, count(), write_bot(home)

    def _cardhall(self, *words: str, cores: set[int] | None = None) -> bytes:
        def hold() -> None:
            os.sched_setaffinity(0, cores or os.sched_getaffinity(0))

        return subprocess.run(
            [CARDHALL, *words], cwd=self._home, preexec_fn=hold, capture_output=True, check=True
        ).stdout

    def league(self, jobs: int, deals: int = DEALS, cores: set[int] | None = None) -> int:
        """The whole command, from its start to its report. Gives the number of moves."""
        out, bot = f"run{next(self._numbers)}", " ".join(self._bot)
        flags = f"--seed bench --option max_rounds={MAX_ROUNDS} --deals {deals} --jobs {jobs}".split()
        self._cardhall("match", "gin-rummy", bot, bot, *flags, "--out", out, cores=cores)
        standings = json.loads((self._home / out / "standings.json").read_text())
        assert not any(row["faults"] for row in standings["standings"])
        return sum(row["moves"] for row in standings["move_times"])

    def requests(self) -> list[tuple[int, bytes]]:
        """The requests of the first run's first games, each with its seat, in the order they were sent."""
        requests = []
        for record in map(json.loads, self._cardhall("export", "run0").splitlines()[:2]):
            lines = [self._cardhall("transcript", "run0", record["id"], "--seat", seat) for seat in "01"]
            acts = [iter(line for line in each.splitlines(True) if b'"act"' in line[:15]) for each in lines]
            requests += [(move["seat"], next(acts[move["seat"]])) for move in record["moves"]]
        return requests

    @contextmanager
    def _pipes(self, cores: set[int]) -> Iterator[list[tuple[int, int]]]:
        """To and from each of two bots. A loop is fastest with itself and the bots on one core."""
        every_core = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)
        bots = [subprocess.Popen(self._bot, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
        yield [(bot.stdin.fileno(), bot.stdout.fileno()) for bot in bots if bot.stdin and bot.stdout]
        for bot in bots:
            bot.communicate()
        os.sched_setaffinity(0, every_core)

    def bare_loop(self, requests: list[tuple[int, bytes]], moves: int, cores: set[int]) -> int:
        """Writes a line and reads one."""
        with self._pipes(cores) as pipes:
            for seat, line in islice(cycle(requests), moves):
                os.write(pipes[seat][0], line)
                assert os.read(pipes[seat][1], 4096).endswith(b"\n")
        return moves

    def engine_loop(self, least_moves: int, cores: set[int]) -> int:
        """The bare loop with real games: what a runner would make with no start, clock, limits or store."""
        ids, moves, time_ms = [0, 0], 0, protocol.full_time_ms(Limits())
        with self._pipes(cores) as pipes:
            while moves < least_moves:
                game = LocalGame("gin-rummy", 2, {"max_rounds": MAX_ROUNDS}, f"bench {next(self._numbers)}")
                while game.acting_seats:
                    [seat] = game.acting_seats
                    ids[seat] += 1
                    os.write(pipes[seat][0], protocol.act(ids[seat], time_ms, game.observe(seat)))
                    reply = read_reply(os.read(pipes[seat][1], 4096), ids[seat])
                    assert reply
                    game.apply(seat, reply.move)
                moves = sum(ids)
        return moves


def milliseconds(*command: str) -> float:
    started = time.perf_counter()
    for _ in range(10):
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) * 100


def main(repeats: int = 3) -> None:
    print(HEADER)
    row = partial(compare, repeats=repeats)
    one_core = {min(os.sched_getaffinity(0))}

    def against_bare_loop(bench: Bench, bots: str, deals: int = DEALS) -> list[float]:
        """Gives the runner's rates. Both rows use the same runs of the bare loop."""
        bench.league(1, deals=1)
        requests = bench.requests()
        runs = [
            (
                rate(lambda: bench.league(1, deals, one_core)),
                rate(lambda: bench.bare_loop(requests, 300_000, one_core)),
                rate(lambda: bench.engine_loop(60_000, one_core)),
            )
            for _ in range(repeats)
        ]
        runner, bare, engine = map(list, zip(*runs))
        row(f"Moves with {bots}", "The bare loop", iter(runner).__next__, iter(bare).__next__)
        row(f"The engine alone, with {bots}", "The bare loop", iter(engine).__next__, iter(bare).__next__)
        return runner

    with TemporaryDirectory() as home:
        python = Bench(Path(home, "python"), python_bot)
        on_one_core = against_bare_loop(python, "Python bots")
        against_bare_loop(Bench(Path(home, "c"), compiled_bot), "compiled bots")
        against_bare_loop(Bench(Path(home, "starter"), c_starter), "the C starter", STARTER_DEALS)
        row("Moves at `--jobs 2`", "One core", lambda: rate(lambda: python.league(2)), on_one_core.pop)
    row(
        "Milliseconds of `cardhall --help`",
        "`python -c pass`",
        lambda: milliseconds(CARDHALL, "--help"),
        lambda: milliseconds(sys.executable, "-c", "pass"),
        is_time=True,
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
