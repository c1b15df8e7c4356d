"""A contest's server: the pages, the child process that plays, and the watch on the organiser's files."""

import asyncio
import os
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.settings import HttpSettings
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.contest.web.app import build_app
from cardhall_tournament.contest.web.public import draw_ladder
from cardhall_tournament.contest.web.visits import Site
from cardhall_tournament.errors import Refusal
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.store.contest.store import StoreError

_WATCH_SECONDS = 1.0
_RETRY_SECONDS = 3.0


async def serve(
    site: Site,
    file: Path,
    child: list[str],
    listening: socket.socket,
    settings: HttpSettings,
    until: asyncio.Event,
    say: Say,
) -> None:
    """`child` is the command that plays."""
    server = HttpServer(build_app(site), listening, settings)
    server.start()
    chores = _keep_playing(site, child), _keep_drawing(site), _watch_files(site, file, say), until.wait()
    tasks = [asyncio.create_task(each) for each in chores]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    await asyncio.gather(server.stop(grace=2), *tasks, return_exceptions=True)
    for task in done:
        task.result()


async def _keep_playing(site: Site, words: list[str]) -> None:
    # Threads of numpy's would take the bots' cores.
    env = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    while True:
        child = await asyncio.create_subprocess_exec(
            *words, stdin=subprocess.PIPE, env=env, start_new_session=True
        )
        assert child.stdin
        try:
            code = await child.wait()
        finally:
            child.stdin.close()
            await child.wait()
        if code:
            site.play_failures += 1
            await asyncio.sleep(_RETRY_SECONDS)


async def _keep_drawing(site: Site) -> None:
    """However large the leaderboard, drawing it takes a twentieth of one core at most."""
    while True:
        seconds = 0.0
        with suppress(StoreError, OSError):  # The other pages report a store that cannot be read.
            seconds = await asyncio.to_thread(draw_ladder, site)
        await asyncio.sleep(max(_WATCH_SECONDS, 20 * seconds))


async def _watch_files(site: Site, file: Path, say: Say) -> None:
    """A file is read once it has stood still for a moment, so that half of one is never taken up."""

    def look() -> list[object]:
        paths = [str(file), *([site.contest.roster_file] if site.contest.roster_file else [])]
        return [os.path.exists(path) and (os.stat(path).st_ctime_ns, os.stat(path).st_size) for path in paths]

    seen = taken = None
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        before, seen = seen, look()
        if seen == before and (seen != taken or site.file_problem):
            try:
                site.contest = await asyncio.to_thread(
                    take_up, file, site.folder, site.contest.league.sandbox
                )
                site.file_problem = ""
            except (Refusal, OSError) as error:
                if site.file_problem != str(error):
                    say(f"the contest goes on as it was: {error}")
                site.file_problem = str(error)
            taken = seen
