"""Wires a league or a tuning to its pool, its store, the terminal and the reports."""

import dataclasses
import math
import re
import shlex
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from msgspec.structs import replace

from cardhall_tournament.cli.flags import RunFlags
from cardhall_tournament.cli.words import cluster_address, host_and_port, seconds
from cardhall_tournament.config.league import KEY_VARIABLE, MAX_NAME_LENGTH, League, is_plain_text, with_luck
from cardhall_tournament.config.reading import at
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.jobs import RemoteEngine
from cardhall_tournament.pools.cluster import cluster_pool
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process import linux
from cardhall_tournament.report import files
from cardhall_tournament.report.history import remember
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.terminal import Terminal, results_text
from cardhall_tournament.runner.budget import TokenBudget
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.runner.league_run import LeagueRun, dry_run
from cardhall_tournament.runner.planning import plan
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.folder import writing
from cardhall_tournament.text import printable

if TYPE_CHECKING:
    from cardhall_tournament.tuning.parameters import Parameter

# After Ctrl-C we have two seconds, which is enough to rate only so much.
_QUICK_GAMES, _QUICK_BOTS = 20_000, 20


def warn(text: str) -> None:
    print(f"warning: {printable(text)}", file=sys.stderr)


def _as_typed(league: League) -> League:
    words = (re.sub(f"(?s)(?<={KEY_VARIABLE}=).+", "…", word) for word in sys.argv[1:])
    return replace(league, command=shlex.join(["cardhall", *words]))


def play(league: League, name: str, flags: RunFlags, label: str = "") -> Verdict | None:
    """`name` is that of the run's folder under ./runs, unless --out gives another."""
    league = with_luck(_as_typed(league), flags.luck)
    if len(label) > MAX_NAME_LENGTH or not is_plain_text(label):
        raise Refusal(f"--label: a label is one line of at most {MAX_NAME_LENGTH:,} characters")
    folder = flags.out or Path("runs", name)
    stop, budget = Stop(_deadline(flags.max_time)), TokenBudget(flags.max_tokens)
    settings = Settings(folder, _engine(league, flags), stop, flags.skip_broken, flags.trace, budget=budget)
    terminal = Terminal(live=not flags.trace)
    try:
        if flags.dry_run:
            with closing(_new_pool(league, flags, settings, terminal)) as pool:
                print(dry_run(league, pool, settings, terminal.say))
            return None
        return _play_in(league, flags, settings, terminal, label)
    except Stopped:
        raise Refusal("--max-time ran out before the bots were ready to play") from None


def _play_in(
    league: League, flags: RunFlags, settings: Settings, terminal: Terminal, label: str = ""
) -> Verdict | None:
    folder = settings.folder
    with ExitStack() as stack:
        if flags.metrics:
            from cardhall_tournament.report.formats.live_metrics import serve_run_metrics

            terminal.say(f"metrics are at http://{serve_run_metrics(folder, flags.metrics)}/metrics")
        store = stack.enter_context(writing(folder))
        league = plan(league, store.league, store.left_out, folder)
        if league.gate:
            files.remove_verdict(folder)
        with closing(_new_pool(league, flags, settings, terminal)) as pool, terminal:
            run = LeagueRun(store, pool, settings, terminal)
            run.prepare(league)
            with _stopping_on_signals(settings.stop):
                failure = run.play()
        results = Results(store, folder)
        if not settings.stop.is_requested and not league.gate:
            remember(store, results.standings.rows, results.games, league.anchor, label)
        return _conclude(results, settings.stop.is_requested, failure)


def play_tuning(league: League, parameters: "list[Parameter]", name: str, flags: RunFlags) -> None:
    from cardhall_tournament.report import tuning
    from cardhall_tournament.tuning.tuner import Tuner

    league = with_luck(_as_typed(league), flags.luck)
    folder, terminal = flags.out or Path("runs", name), Terminal()
    settings = Settings(folder, stop=Stop(_deadline(flags.max_time)), budget=TokenBudget(flags.max_tokens))
    pools = partial(_new_pool, league, flags, settings, terminal)
    verdict = tuner = None
    with writing(folder) as store, suppress(Stopped):
        tuner = Tuner(league, parameters, store, pools, settings, terminal.say)
        tuning.remove_files(folder)
        search = tuner.search
        with _stopping_on_signals(settings.stop):
            for trial in tuner.go_on():
                terminal.say(tuning.progress_line(search, trial, league.deals))
        terminal.say("the best values now play a gate, on fresh deals")
        verdict = _play_in(
            tuner.closing_gate(), flags, dataclasses.replace(settings, folder=folder / tuning.GATE), terminal
        )
    if tuner and search.trials:
        tuning.write_files(folder, league, search, verdict)
        print(tuning.results_text(search, verdict))
        print(f"the charts are in {folder / tuning.PAGE}", file=sys.stderr)
    if settings.stop.is_requested:
        _end_interrupted(folder)
    if not verdict:
        _tell_time_is_up()


@contextmanager
def _stopping_on_signals(stop: Stop) -> Iterator[None]:
    """While games are in play, a signal stops us between two writes, and the finished games are kept."""
    before = {
        number: signal.signal(number, lambda *_: stop.request()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _conclude(results: Results, interrupted: bool, failure: str) -> Verdict | None:
    folder = results.folder
    if interrupted:
        if results.games_stored <= _QUICK_GAMES and len(results.league.bots) <= _QUICK_BOTS:
            files.write_figures(results)
        _end_interrupted(folder)
    files.write_figures(results)
    files.write_reports(results)
    if failure:
        raise Refusal(f"{failure}\nThe same command carries on from {folder}")
    print(results_text(results), flush=True)
    if not results.finished:
        _tell_time_is_up()
    print(f"the report is {folder / 'report.html'}", file=sys.stderr)
    return results.verdict


def _end_interrupted(folder: Path) -> NoReturn:
    print(f"stopped; the same command carries on from {folder}", file=sys.stderr)
    raise KeyboardInterrupt


def _tell_time_is_up() -> None:
    print("--max-time is up; the same command carries on", file=sys.stderr)


def _deadline(max_time: str | None) -> float:
    if max_time is None:
        return math.inf
    allowed = seconds(max_time)
    # Starting took about as long as the processor time so far, and the ratings and the report need some too.
    return time.monotonic() + allowed - time.process_time() - min(allowed / 10, 60)


def _engine(league: League, flags: RunFlags) -> RemoteEngine | None:
    if flags.engine is None:
        if flags.engine_tls or flags.engine_ca or flags.engine_token_file:
            raise Refusal("--engine-tls, --engine-ca and --engine-token-file need --engine")
        return None
    from cardhall.server.settings import read_token
    from cardhall_tournament.match.remote import check_engine

    host, port = host_and_port("--engine", flags.engine)
    with at("--engine-ca"):
        ca = flags.engine_ca.read_bytes() if flags.engine_ca else None
    engine = RemoteEngine(f"{host}:{port}", flags.engine_tls, ca, read_token(flags.engine_token_file))
    check_engine(engine, league.game)
    return engine


def _new_pool(league: League, flags: RunFlags, settings: Settings, terminal: Terminal) -> Pool:
    if flags.cluster is not None:
        if flags.trace:
            raise Refusal("--trace shows only bots on this machine; leave out --cluster to use it")
        return cluster_pool(
            cluster_address(flags.cluster), flags.jobs, league.file, terminal.say, settings.stop
        )
    cores = linux.core_count()
    jobs = flags.jobs or (1 if flags.trace else cores)
    if jobs > cores and any(bot.limits.move_ms and not (bot.house or bot.model) for bot in league.bots):
        warn(
            f"--jobs {jobs} is more than this machine's {cores} cores, so bots will wait for each other: "
            "a timeout may be the machine's fault, and not the bot's"
        )
    return LocalPool(jobs)
