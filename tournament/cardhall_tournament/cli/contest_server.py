"""Wires `contest serve` to its ports, its signals and its child process."""

import asyncio
import signal
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.server.listeners.metrics_listener import serve_metrics
from cardhall.server.listeners.sockets import address_of, allow_many_connections, is_loopback, listen
from cardhall.server.settings import HttpSettings, need_web_extra
from cardhall_tournament.cli.words import cluster_address
from cardhall_tournament.contest.contest_file import read_contest
from cardhall_tournament.contest.disk import UPLOADS
from cardhall_tournament.contest.setting_up import link, take_up
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.sandbox.bubblewrap import sandbox_for
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.store.folder import lock
from cardhall_tournament.text import say

_UPLOAD_SECONDS = 300  # The time that a client has to send its whole request.


class Addresses(NamedTuple):
    http: str
    url: str | None
    metrics: str | None
    cluster: str | None
    tls_cert: Path | None
    tls_key: Path | None
    proxies: tuple[str, ...]


def run_server(file: Path, folder: Path, where: Addresses, sandbox: bool, jobs: int | None) -> None:
    settings = HttpSettings(
        tls_cert=where.tls_cert,
        tls_key=where.tls_key,
        trusted_proxies=where.proxies,
        client_timeout=_UPLOAD_SECONDS,
    )
    need_web_extra("contest serve")
    from cardhall_tournament.contest import serving  # It needs the web extra, which has just been looked for.
    from cardhall_tournament.contest.web.metrics import ContestMetrics
    from cardhall_tournament.contest.web.visits import Site

    cluster = cluster_address(where.cluster) if where.cluster else ""
    if cluster and not find_spec("distributed"):
        raise Refusal("--cluster needs the cluster extra: pip install '.[cluster]'")
    league = read_contest(file).league
    if (
        sandbox
        and (walls := sandbox_for(replace(league, sandbox=True), folder))
        and (failure := walls.failure())
    ):
        raise Refusal(f"{failure}\nIf you trust every entrant with this machine, give --no-sandbox")
    with ExitStack() as stack:
        listening = stack.enter_context(listen("--http", where.http))
        (folder / UPLOADS).mkdir(mode=0o700, parents=True, exist_ok=True)
        lock(folder, stack)
        for draft in (folder / UPLOADS).glob(".*"):  # Of uploads that a kill cut short.
            draft.unlink()
        url = where.url or f"{'https' if where.tls_cert else 'http'}://{address_of(listening)}"
        site = Site(folder, take_up(file, folder, sandbox), url.rstrip("/"))
        store = stack.enter_context(opened(folder))  # While it is open, reading needs no room on the disk.
        with store.transaction():
            store.put("url", site.url)
        allow_many_connections()
        if where.metrics:
            serve_metrics(metrics := listen("--metrics", where.metrics), ContestMetrics(site))
            say(f"metrics are at http://{address_of(metrics)}/metrics")
        if not (is_loopback(listening) or url.startswith("https://")):
            say("warning: without TLS, whoever can watch the network can read the keys")
        say(f"listening on {address_of(listening)}; the leaderboard is at {site.url}/")
        print(f"The organiser's link: {link(store, 'organiser', store.get('organiser_key', ''))}", flush=True)
        child = [
            sys.executable,
            "-P",
            "-m",
            "cardhall_tournament.cli.contest_child",
            str(folder),
            str(jobs or 0),
            cluster,
        ]

        async def serve_until_signal() -> None:
            stopping = asyncio.Event()
            for number in signal.SIGINT, signal.SIGTERM:
                asyncio.get_running_loop().add_signal_handler(number, stopping.set)
            await serving.serve(site, file, child, listening, settings, stopping, say)

        asyncio.run(serve_until_signal())
