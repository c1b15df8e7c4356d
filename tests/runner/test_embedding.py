"""A league played from another program, which has threads and children of its own."""

import logging
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from cardhall_tournament.stop import Stop
from tests.runner.support import League, play_here, processes_naming, trouble
from tests.support import wait_for

pytestmark = pytest.mark.quick


def test_leagues_play_in_threads_and_leave_the_program_as_it_was(tmp_path):
    def settings():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        return handlers, logging.root.manager.disable, logging.root.handlers[:]

    before, stop, mark = settings(), Stop(), tmp_path / "mark"
    killer = League(tmp_path / "a", {"bot": trouble("killer", tmp_path / "once"), "house": "house:simple"})
    stopped = League(tmp_path / "b", {"bot": trouble("sleepy-parent", mark), "house": "house:simple"})
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(play_here, stopped, stop)
        wait_for(mark.exists)
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as own_child:
            threads.submit(play_here, killer).result()
            assert processes_naming(mark), "one league's clean-up must not end another's bots"
            stop.request()
            waiting.result()
            assert own_child.poll() is None
    assert (len(killer.games()), killer.faults(), stopped.games()) == (4, [], [])
    assert (settings(), processes_naming(mark)) == (before, [])


def test_a_killed_worker_leaves_no_bot_behind(tmp_path):
    mark, stop = tmp_path / "mark", Stop()
    league = League(tmp_path, {"bot": trouble("sleepy-parent", mark), "house": "house:simple"})
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(play_here, league, stop)
        wait_for(mark.exists)
        bots = processes_naming(mark)
        bots[0].parent().kill()
        try:
            assert not psutil.wait_procs(bots, 20)[1]
        finally:
            stop.request()
        waiting.result()
