"""`cardhall connect`: checks a bot on this machine, enters it, and keeps its sockets to the contest open."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

import msgspec
from msgspec.structs import replace
from websockets import InvalidProxy, InvalidStatus, WebSocketException
from websockets.sync.client import connect as open_socket

from cardhall_tournament.check_bot.checks import checklist
from cardhall_tournament.check_bot.findings import Finding, skipped
from cardhall_tournament.check_bot.printing import print_finding
from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import Broken, RemoteEntry
from cardhall_tournament.config.league_file import read_conditions
from cardhall_tournament.contest.remote.carrying import Carrier
from cardhall_tournament.contest.submit import Client, Refused, Unreachable
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.process.processes import HALT
from cardhall_tournament.process.program import Program
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.stop import Stop, in_thread, wait_for_any
from cardhall_tournament.text import say
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import scratch_folder

_ANY_MEMORY_MB = 1_048_576
_LONGEST_PAUSE_SECONDS = 5
_DETAIL_LENGTH = 1000


def connect(text: str, client: Client, jobs: int) -> None:
    """Until the final is over. Raises Refused if the bot may not play."""
    entry = client.read("/api/remote", "is_over")
    if entry["is_over"]:
        return
    if entry["is_closed"] and not entry["version"]:
        raise Refused("The contest is closed, and your entry in it is not a remote one.")
    with scratch_folder() as scratch:
        # A bot that is the entry already must be able to come back quickly, as in the final.
        is_entered = lambda version: entry["is_closed"] or version == entry["version"]  # noqa: E731
        bot, version = _enter(text, client, scratch, is_entered)
        _Sockets(bot, version, client, jobs).play()


def _enter(
    text: str, client: Client, scratch: Path, is_entered: Callable[[str], bool]
) -> tuple[Program, str]:
    (scratch / "league.toml").write_bytes(client.call("/league.toml").content)
    league = replace(read_conditions(scratch / "league.toml"), libraries=None, file=None)
    limits, stop = replace(league.limits, memory_mb=_ANY_MEMORY_MB), Stop()
    [spec] = from_words([text], limits)
    # As in `check-bot`, a bot that never flushes must not pass because of where it is tried.
    version = Field(league, scratch, stop).identify(replace(spec, env={"PYTHONUNBUFFERED": ""}))
    if isinstance(version, Broken):
        raise Refusal(version.cause)
    if not isinstance(version.program, Program):
        raise Refusal("a house bot plays inside Cardhall, and cannot be connected")
    version = version._replace(program=replace(version.program, limits=limits))  # A model has the clock too.
    findings: list[Finding] = []

    def show(name: str, finding: Finding) -> None:
        findings.append(finding)
        print_finding(finding, version.program)

    sha256, conditions = version.contents.sha256, Conditions(league.game, league.players, league.options)
    with closing(LocalPool(1)) as pool:
        [bot] = prepare([version], conditions, pool, stop, () if is_entered(sha256) else checklist(), show)
    if not is_entered(sha256):
        findings += skipped(findings, [league.game])
        checks = [(*each[:3], each.detail[-_DETAIL_LENGTH:]) for each in findings]
        upload = msgspec.json.encode(msgspec.convert({"version": sha256, "checks": checks}, RemoteEntry))
        if client.submit(upload, "?remote")["status"] == "failed":
            raise Refused("It has failed its checks. Your last working entry, if any, still counts.")
    if not (isinstance(bot, Ready) and isinstance(bot.program, Program)):
        raise Refused("It cannot be built.")
    return bot.program, sha256


class _Sockets:
    def __init__(self, bot: Program, version: str, client: Client, jobs: int) -> None:
        self._bot, self._version, self._client, self._jobs = bot, version, client, jobs
        self._leaving, self._is_connected, self._has_been_connected = Event(), False, False

    def play(self) -> None:
        threads = [in_thread(self._keep_open) for _ in range(self._jobs)]
        try:
            wait_for_any(threads)
        except KeyboardInterrupt:
            say("the bot stays your entry; give the same command again in time for the final")
            raise
        finally:
            self._leaving.set()
            try:
                if wait(threads, 1).not_done:
                    say("finishing the games in play; Ctrl-C forfeits them")
                    for thread in threads:
                        wait_for_any([thread])
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)  # The bots' processes must be ended.
                HALT.set()
                wait(threads, 2)
        for each in threads:
            each.result()

    def _keep_open(self) -> None:
        url = f"ws{self._client.url.removeprefix('http')}/api/remote/socket"
        url += f"?version={self._version}&jobs={self._jobs}"
        tls, pause = self._client.tls if url.startswith("wss:") else None, 0.1
        while not self._leaving.is_set():
            try:
                with open_socket(
                    url, ssl=tls, additional_headers=self._client.headers, max_size=None
                ) as socket:
                    self._note(True, "connected; the bot plays while this command runs")
                    pause = 0.1
                    Carrier(self._bot, socket, self._leaving).carry()
            except (OSError, WebSocketException) as error:
                if self._is_over(error):
                    return
                self._note(False, f"the connection is lost, and will be tried again: {error}")
                time.sleep(pause := min(2 * pause, _LONGEST_PAUSE_SECONDS))

    def _note(self, is_connected: bool, text: str) -> None:
        if is_connected != self._is_connected:
            self._is_connected, self._has_been_connected = is_connected, True
            say(text)

    def _is_over(self, error: Exception) -> bool:
        """Raises for whatever will not pass by itself."""
        with suppress(Unreachable):
            try:
                entry = self._client.read("/api/remote", "is_over")
            except Refused as refusal:
                if refusal.may_pass:
                    return False
                raise
            if entry["is_over"]:
                return True
            if entry["version"] != self._version and not (entry["version"] and entry["is_closed"]):
                raise Refused("Another of your uploads now counts in its place.")
            if not self._has_been_connected and isinstance(error, InvalidStatus | InvalidProxy):
                raise Refusal(
                    f"the contest answers, but its WebSocket does not ({error}). A proxy in front of it must "
                    "pass on the headers Upgrade and Connection; tell the organiser"
                )
        return False
