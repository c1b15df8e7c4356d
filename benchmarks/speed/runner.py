"""The runner against a bare pipe, two jobs against one, and the time of --help.

Each figure is measured once, or as often as the one argument says.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.measure import HEADER, compare, rate

CARDHALL = str(Path(sys.executable).with_name("cardhall"))
DEALS = 150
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
        flags = "--seed", "bench", "--option", "max_rounds=20", "--deals", str(deals), "--jobs", str(jobs)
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

    def bare_loop(self, requests: list[tuple[int, bytes]], moves: int, cores: set[int] | None = None) -> int:
        """Writes a line and reads one. It is fastest with itself and the bots on one core."""
        every_core = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores or every_core)
        bots = [subprocess.Popen(self._bot, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
        pipes = [(bot.stdin.fileno(), bot.stdout.fileno()) for bot in bots if bot.stdin and bot.stdout]
        for seat, line in islice(cycle(requests), moves):
            os.write(pipes[seat][0], line)
            assert os.read(pipes[seat][1], 4096).endswith(b"\n")
        for bot in bots:
            bot.communicate()
        os.sched_setaffinity(0, every_core)
        return moves


def milliseconds(*command: str) -> float:
    started = time.perf_counter()
    for _ in range(10):
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) * 100


def main(repeats: int = 1) -> None:
    print(HEADER)
    row = partial(compare, repeats=repeats)
    one_core = {min(os.sched_getaffinity(0))}
    with TemporaryDirectory() as home:
        python, compiled = Bench(Path(home, "python"), python_bot), Bench(Path(home, "c"), compiled_bot)
        python.league(1, deals=1)
        requests = python.requests()
        row(
            "the runner's moves a second with instant bots, storing included",
            "a bare loop that sends the same lines to the same bots",
            lambda: rate(lambda: python.league(1)),
            lambda: rate(lambda: python.bare_loop(requests, 150_000)),
        )
        held: list[float] = []  # Two rows use these runs, which are the longest.

        def on_one_core() -> float:
            held.append(rate(lambda: python.league(1, cores=one_core)))
            return held[-1]

        row(
            "the same, held to one core",
            "that loop, held to one core",
            on_one_core,
            lambda: rate(lambda: python.bare_loop(requests, 300_000, one_core)),
        )
        row(
            "moves a second at `--jobs 2`",
            "`--jobs 1`, held to one core",
            lambda: rate(lambda: python.league(2)),
            held.pop,
        )
        row(
            "moves a second with compiled bots, held to one core",
            "the bare loop with those bots, held to one core",
            lambda: rate(lambda: compiled.league(1, cores=one_core)),
            lambda: rate(lambda: compiled.bare_loop(requests, 300_000, one_core)),
        )
    row(
        "milliseconds of `cardhall --help`",
        "`python -c pass`",
        lambda: milliseconds(CARDHALL, "--help"),
        lambda: milliseconds(sys.executable, "-c", "pass"),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
