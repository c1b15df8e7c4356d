"""A contest at full size, a rush before its deadline, and its ladder's pace against `cardhall run`."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from msgspec.structs import replace

from benchmarks.speed.manual import Ratio
from benchmarks.speed.measure import PLAIN_HEADER, row
from cardhall_tournament.contest.disk import bot_of, upload_path
from cardhall_tournament.contest.play.rater import rate_players
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.contest.state import State
from cardhall_tournament.match.blocks import Block
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.program import House
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.version import Version
from tests.contest.hosting import Hosted, archive
from tests.support import cardhall_process, wait_for

ENTRANTS, VERSIONS_EACH, GAMES, BLOCK = 500, 4, 1_000_000, 10


def roster(count: int) -> str:
    return "name\n" + "".join(f"entrant {number}\n" for number in range(count))


def fill_store(contest: Hosted) -> None:
    """Real uploads, and real games of house bots, stored many times as those of neighbouring versions."""
    folder, league = contest.folder, take_up(contest.file, contest.folder).league
    house = Ready("a", House("simple")), Ready("b", House("simple"))
    block = Block(
        conditions=Conditions(league.game, league.players, league.options),
        dealing=Dealing("x", False),
        stage=1,
        table_id=1,
        bots=house,
        seating=0,
        turns_seating=True,
        first_deal=1,
        last_deal=BLOCK,
    )
    result, rng, stage = play_block(block), random.Random(0), 0
    with opened(folder, durable=False) as store:
        State(store).leagues = [(1, league)]
        players: list[tuple[str, int]] = []
        for generation in range(VERSIONS_EACH):
            for entrant in store.entrants.all():
                content = archive(trap=f"pass  # {entrant.id} {generation}")
                upload_path(folder, name := sha256(content).hexdigest()).write_bytes(content)
                upload = store.uploads.get(store.uploads.add(entrant.id, name, len(content), 0))
                assert upload
                version = Field(league, folder, Stop()).identify(bot_of(entrant, upload, league, folder))
                assert isinstance(version, Version)
                store.uploads.judge(upload.id, True, version.contents.sha256, [])
                players.append(
                    (entrant.name, store.add_player(entrant.name, version.contents, entrant.id, upload.id))
                )
            store.players.set_present([id for _, id in players[-ENTRANTS:]])
            while stage * BLOCK < GAMES * (generation + 1) // VERSIONS_EACH:
                stage += 1
                recent = players[-2 * ENTRANTS :]
                index = rng.randrange(len(recent))
                names, ids = zip(*sorted([recent[index], recent[index - rng.randint(1, 200)]]))
                bots = tuple(Ready(name, House("simple")) for name in names)
                times = dict(zip(names, result.times.values()))
                store.ladder.add(
                    replace(block, stage=stage, table_id=stage, bots=bots), replace(result, times=times), ids
                )
            State(store).anchor = players[0][1]
            store.commit()
            rate_players(store, league.players)


def full_size(folder: Path) -> None:
    contest = Hosted(folder, roster(ENTRANTS), flags=(), options="")
    fill_store(contest)
    with contest:
        keys, server = [*contest.keys().values()], psutil.Process(contest.process.pid)
        wait_for(lambda: contest.summary()["games"] > GAMES + 2000, 300)
        pages = {"The leaderboard": "/", "An entrant's page": "/me"}
        times: dict[str, list[float]] = {title: [] for title in pages}
        memory = 0
        for key in keys[:60]:
            for title, path in pages.items():
                time.sleep(0.4)
                began = time.perf_counter()
                contest.get(path, key)
                times[title].append(time.perf_counter() - began)
                memory = max(memory, sum(each.memory_info().rss for each in [server, *server.children()]))
        for title, seconds in times.items():
            row(f"{title}: median, slowest", f"{median(seconds) * 1000:.0f} ms, {max(seconds) * 1000:.0f} ms")
        row("Memory of the server and its child", f"{memory / 1e6:.0f} MB")


def rush(folder: Path) -> None:
    with Hosted(folder, roster(100), flags=(), top='format = "swiss"\nrounds = 1', options="") as contest:
        keys, deadline = [*contest.keys().values()], datetime.now(UTC) + timedelta(seconds=10)
        contest.act("deadline", deadline=deadline.isoformat())
        with ThreadPoolExecutor(20) as clients:
            [*clients.map(lambda key: contest.send(key, archive(trap=f"pass  # {key}")), keys)]
        wait_for(lambda: (folder / "final").exists(), 600)
        played = sum(mark["status"] == "played" for mark in contest.marks().values())
    row("Of 100 last-second uploads, those in the final", played)


def pace(folder: Path, game: str, deals: int) -> None:
    """Eight Python bots in the sandbox."""
    bots = [archive(trap=f"pass  # {number}") for number in range(8)]
    with Hosted(folder, roster(len(bots)), flags=(), game=game, options="max_rounds = 5") as contest:
        for key, content in zip(contest.keys().values(), bots):
            contest.upload(key, content)
        time.sleep(20)
        before, began = contest.summary()["games"], time.perf_counter()
        time.sleep(40)
        ladder = (contest.summary()["games"] - before) / (time.perf_counter() - began)
    (folder / "entries").mkdir()
    for number, content in enumerate(bots):
        (folder / "entries" / f"{number}.zip").write_bytes(content)
    text = (
        f'game = "{game}"\ndeals = {deals}\nentries = "entries"\nduplicate = false\noptions.max_rounds = 5\n'
    )
    (folder / "league.toml").write_text(text)
    began = time.perf_counter()
    cardhall_process("run", "league.toml", "--out", "run", cwd=folder)
    league = json.loads((folder / "run/standings.json").read_text())["games"] / (time.perf_counter() - began)
    row("The ladder's pace against `cardhall run`", Ratio(ladder / league))


def main() -> None:
    print(PLAIN_HEADER)
    with TemporaryDirectory() as home:
        full_size(Path(home, "large"))
        rush(Path(home, "rush"))
        pace(Path(home, "sipa"), "sipa", 300)


if __name__ == "__main__":
    main()
