"""`chasing.py FILE HABITS...` starts a chain of forks as a worker would, and tells what became of it."""

import json
import os
import sys
import time
from pathlib import Path

from cardhall_tournament.process import linux
from cardhall_tournament.process.processes import Launch, ProcessTree
from cardhall_tournament.process.supervision import Supervised, Supervisor

# Each link adds a byte to the file, and lives only until it has started the next.
CHAIN = """
import os, resource, sys, time
beat, until = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND), time.monotonic() + 20
if os.fork():
    os.wait()
    sys.exit(sys.stdin.read())
os.setsid()
os.sched_setaffinity(0, range(os.cpu_count()))
if "unmarked" in sys.argv:
    resource.setrlimit(10, (0, 0))
while time.monotonic() < until:
    os.fork() and os._exit(0)
    os.write(beat, b".")
    if "restless" in sys.argv:
        os.setsid()
"""
beats = Path(sys.argv[1])


def goes_on(seconds=0.2):
    time.sleep(0.05)  # A signal takes a moment to arrive.
    before, deadline = beats.stat().st_size, time.monotonic() + seconds
    while beats.stat().st_size == before and time.monotonic() < deadline:
        time.sleep(0.005)
    return beats.stat().st_size > before


linux.adopt_orphans()
beats.touch()
tree = ProcessTree(Launch([sys.executable, "-S", "-c", CHAIN, *sys.argv[1:]], {}, "/"))
bot, supervisor = Supervised(tree, 100), Supervisor()
supervisor.bots.append(bot)
seen = {"began": goes_on(10)}
if "unmarked" in sys.argv:
    supervisor.measure_memory()
    seen["after a look"] = goes_on()
else:
    for _ in range(10):  # As in another bot's turn.
        bot.pause_if_working(0.01)
        time.sleep(0.01)
    seen["paused"] = goes_on()
    bot.begin_turn()
    seen["resumed"] = goes_on(10)
tree.kill()
print(json.dumps(seen | {"killed": goes_on(), "left": len(linux.family())}), flush=True)
os._exit(0)
