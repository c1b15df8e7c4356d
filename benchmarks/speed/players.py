"""Remote bots over a slow network and in numbers, and language models side by side."""

import asyncio
import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

import psutil
from websockets import WebSocketException
from websockets.asyncio.client import connect

from benchmarks.speed.contest import roster
from benchmarks.speed.manual import Ratio
from benchmarks.speed.measure import PLAIN_HEADER, row
from tests.contest.hosting import Hosted, archive
from tests.contest.remote import VERSION, connected, enter
from tests.language.mock import Mock
from tests.runner.support import trouble
from tests.support import cardhall, free_address, wait_for

DELAY = 0.05


async def delay(address: str, to: str) -> None:
    """A TCP proxy that holds all bytes for DELAY, each way."""

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                later(DELAY, writer.write, data)
        later(DELAY, writer.close)

    async def join(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(*to.split(":"))
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    await (await asyncio.start_server(join, *address.split(":"))).serve_forever()


def slow_network(folder: Path) -> None:
    """Whole games of SIPA, on a clock that is shorter than one round trip."""
    contest, near = Hosted(folder, roster(1), flags=(), options="", own="remote = true"), free_address()
    contest.file.write_text(contest.file.read_text().replace("move_ms = 30000", "move_ms = 90\nbank_ms = 0"))
    Thread(target=asyncio.run, args=(delay(near, contest.address),), daemon=True).start()
    with contest:
        [(name, key)] = contest.keys().items()
        with connected(trouble(), f"http://{near}", key, folder / "client", "--jobs", 16):
            wait_for(lambda: time.sleep(1) or contest.ladder().get(name, {}).get("games", 0) >= 500, 600)
            entry = contest.ladder()[name]
    row("A remote bot's faults", f"{sum(entry['faults'].values())} in {entry['games']} games")


async def play_lightly(address: str, key: str, until: float) -> None:
    """In place of `cardhall connect`, a hundred of which would take this machine."""
    url, headers = (
        f"ws://{address}/api/remote/socket?version={VERSION}&jobs=1",
        {"authorization": f"Bearer {key}"},
    )
    while time.monotonic() < until:
        with suppress(OSError, WebSocketException, TimeoutError):
            async with (
                asyncio.timeout(until - time.monotonic()),
                connect(url, additional_headers=headers) as socket,
            ):
                async for line in socket:
                    if "id" in (message := json.loads(line)):
                        await asyncio.sleep(2 * DELAY)
                        await socket.send(
                            json.dumps({"id": message["id"], "move": message.get("legal", "?")[0]})
                        )


def many_connected(folder: Path) -> None:
    """Beside two uploaded bots. The memory is that of the server and of every process below it."""
    with Hosted(folder, roster(102), flags=(), options="", own="remote = true") as contest:
        keys, server = [*contest.keys().values()], psutil.Process(contest.process.pid)

        def usual_memory(seconds: int) -> float:
            totals = []
            for _ in range(seconds):
                time.sleep(1)
                total = 0
                for each in server, *server.children(recursive=True):
                    with suppress(psutil.Error):
                        total += each.memory_full_info().pss
                totals.append(total)
            return median(totals) / 1e6

        async def crowd() -> None:
            await asyncio.gather(
                *(play_lightly(contest.address, key, time.monotonic() + 32) for key in keys[2:])
            )

        for key in keys[:2]:
            contest.upload(key, archive())
        time.sleep(10)  # The checks and the look at the machine's languages would count too.
        before = usual_memory(10)
        for key in keys[2:]:
            enter(contest, key)
        Thread(target=asyncio.run, args=(crowd(),), daemon=True).start()
        added = usual_memory(30) - before
        assert any(entry["remote"] and entry["games"] for entry in contest.ladder().values())
    row("Memory that 100 remote bots add", f"{added:.0f} MB")


def match(folder: Path, env: dict[str, str], model: str, opponent: str, *flags: object) -> dict[str, object]:
    """The model's row, after games of SIPA."""
    cardhall("match", "sipa", model, opponent, "--seed", 1, "--out", folder, *flags, env=env)
    rows = json.loads((folder / "standings.json").read_text())["standings"]
    return next(each for each in rows if each["name"] == model)


def side_by_side(folder: Path) -> None:
    """Over the whole command, with its starts and its report."""
    rates = []
    for jobs, deals in (1, 2), (32, 320):
        with Mock(seconds=1) as mock:
            began = time.perf_counter()
            flags = "--jobs", jobs, "--deals", deals, "--option", "max_rounds=3"
            assert not match(folder / str(jobs), mock.env, "llm:mock", "house:simple", *flags)["faults"]
            rates.append(len(mock.requests) / (time.perf_counter() - began))
    one, many = rates
    row("A model's moves at `--jobs 32` against 1", Ratio(many / one))


def main() -> None:
    print(PLAIN_HEADER)
    with TemporaryDirectory() as home:
        for part in slow_network, many_connected, side_by_side:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(home, part.__name__))


if __name__ == "__main__":
    main()
