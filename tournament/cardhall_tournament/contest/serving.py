"""A contest's server: the pages, the child process that plays, and the watch on the organiser's files."""

import asyncio
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.listeners.metrics_listener import serve_metrics
from cardhall.server.listeners.sockets import address_of, allow_many_connections, is_loopback, listen
from cardhall.server.settings import HttpSettings
from cardhall_tournament.contest.disk import UPLOADS, make_private
from cardhall_tournament.contest.remote.relay import Relay
from cardhall_tournament.contest.setting_up import organisers_link, take_up
from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.app import build_app
from cardhall_tournament.contest.web.metrics import ContestMetrics
from cardhall_tournament.contest.web.visits import Site
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.store.contest.store import checkpoint, opened
from cardhall_tournament.store.folder import locked
from cardhall_tournament.text import say

UPLOAD_SECONDS = 300  # The time that a client has to send its whole request.
_WATCH_SECONDS = 1.0
_RETRY_SECONDS = 3.0
_CHILD = "cardhall_tournament.contest.play.child"


class Hosting(NamedTuple):
    http: str
    url: str | None
    metrics: str | None
    clients: HttpSettings
    sandbox: bool
    jobs: int | None
    cluster: str


def serve(file: Path, folder: Path, how: Hosting) -> None:
    """Until it gets SIGINT or SIGTERM."""
    if how.sandbox and (failure := Sandbox().failure()):
        raise Refusal(f"{failure}\nIf you trust every entrant with this machine, give --no-sandbox")
    with ExitStack() as stack:
        listening = stack.enter_context(listen("--http", how.http))
        make_private(folder)
        stack.enter_context(locked(folder))
        for draft in (folder / UPLOADS).glob(".*"):  # Of uploads that a kill cut short.
            draft.unlink()
        url = how.url or f"{'https' if how.clients.tls_cert else 'http'}://{address_of(listening)}"
        site = Site(folder, take_up(file, folder, how.sandbox), url.rstrip("/"))
        store = stack.enter_context(opened(folder))  # While it is open, reading needs no room on the disk.
        # Not in the contest's folder, since the path of a socket must be short.
        relay = stack.enter_context(TemporaryDirectory(prefix="cardhall-", ignore_cleanup_errors=True))
        with store.transaction():
            State(store).url, State(store).relay, State(store).connected = site.url, relay, {}
        allow_many_connections()
        if how.metrics:
            serve_metrics(metrics := listen("--metrics", how.metrics), ContestMetrics(site))
            say(f"metrics are at http://{address_of(metrics)}/metrics")
        if not (is_loopback(listening) or url.startswith("https://")):
            say("warning: without TLS, whoever can watch the network can read the keys")
        say(f"listening on {address_of(listening)}; the leaderboard is at {site.url}/")
        # Anything but a terminal may be a log that others read.
        out = [] if folder.resolve() == file.parent.resolve() else ["--out", str(folder)]
        command = shlex.join(["cardhall", "contest", "keys", str(file), *out, "--organiser"])
        link = organisers_link(store) if sys.stdout.isatty() else f"`{command}` prints it"
        print(f"The organiser's link: {link}", flush=True)
        asyncio.run(_serve(site, Relay(site, relay), file, listening, how))


async def _serve(site: Site, relay: Relay, file: Path, listening: socket.socket, how: Hosting) -> None:
    stopping = asyncio.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    server = HttpServer(build_app(site, relay), listening, how.clients)
    server.start()
    child = [sys.executable, "-P", "-m", _CHILD, str(site.folder), str(how.jobs or 0), how.cluster]
    chores = _keep_playing(site, child), _keep_drawing(site), _checkpoint(site), _watch_files(site, file)
    tasks = [asyncio.create_task(each) for each in (relay.run(), *chores, stopping.wait())]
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
            site.in_doubt_until = time.time() + 2 * _RETRY_SECONDS
            await asyncio.sleep(_RETRY_SECONDS)


async def _keep_drawing(site: Site) -> None:
    """However large the leaderboard, drawing it takes a twentieth of one core at most."""
    while True:
        seconds = 0.0
        with suppress(Failure, OSError):  # The other pages report a store that cannot be read.
            seconds = (await asyncio.to_thread(site.draw_ladder)).seconds
        await asyncio.sleep(max(_WATCH_SECONDS, 20 * seconds))


async def _checkpoint(site: Site) -> None:
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        with suppress(Failure):
            await asyncio.to_thread(checkpoint, site.folder)


async def _watch_files(site: Site, file: Path) -> None:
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
            except (Refusal, Failure, OSError) as error:
                if site.file_problem != str(error):
                    say(f"the contest goes on as it was: {error}")
                site.file_problem = str(error)
            taken = seen
