"""Wires a search to its pools, its store, the terminal and its closing gate."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from cardhall_tournament.cli.flags import RunFlags
from cardhall_tournament.cli.playing import (
    as_typed,
    deadline,
    end_interrupted,
    new_pool,
    play_in,
    stopping_on_signals,
    tell_time_is_up,
)
from cardhall_tournament.config.league import League
from cardhall_tournament.report import tuning
from cardhall_tournament.report.terminal import Terminal
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.stop import Stop, Stopped
from cardhall_tournament.store.folder import writing
from cardhall_tournament.tuning.parameters import Parameter
from cardhall_tournament.tuning.tuner import Tuner


def play_tuning(league: League, parameters: list[Parameter], name: str, flags: RunFlags) -> None:
    league = as_typed(league)
    folder, terminal = flags.out or Path("runs", name), Terminal()
    settings = Settings(folder, stop=Stop(deadline(flags.max_time)))
    pools = partial(new_pool, league, flags, settings, terminal)
    verdict = tuner = None
    with writing(folder) as store, suppress(Stopped):
        tuner = Tuner(league, parameters, store, pools, settings, terminal.say)
        tuning.remove_files(folder)
        search = tuner.search
        with stopping_on_signals(settings.stop):
            for trial in tuner.go_on():
                terminal.say(tuning.progress_line(search, trial, league.deals))
        terminal.say("the best values now play a gate, on fresh deals")
        verdict = play_in(
            tuner.closing_gate(), flags, replace(settings, folder=folder / tuning.GATE), terminal
        )
    if tuner and search.trials:
        tuning.write_files(folder, league, search, verdict)
        print(tuning.results_text(search, verdict))
        print(f"the charts are in {folder / tuning.PAGE}", file=sys.stderr)
    if settings.stop.is_requested:
        end_interrupted(folder)
    if not verdict:
        tell_time_is_up()
