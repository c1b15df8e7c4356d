"""Starts or builds grasping.py in the sandbox, and prints what came of it.

It is a program of its own so that it can become an ordinary user, after it has imported all that it needs.
"""

import ctypes
import json
import os
import shutil
import sys
from pathlib import Path

from cardhall_tournament.config.league import Limits
from cardhall_tournament.errors import Refusal
from cardhall_tournament.process import linux
from cardhall_tournament.process.bot_log import BotLog
from cardhall_tournament.process.bot_process import BotProcess
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.processes import Forfeit
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox import bubblewrap, caps, seccomp
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.versions import building
from cardhall_tournament.versions.unpacking import scratch_folder

NOBODY = 65534
PR_SET_DUMPABLE = 4


def become_ordinary(folder):
    # The checkout may lie where only root can read.
    bubblewrap._ETC = shutil.copytree(bubblewrap._ETC, folder / "etc")
    bubblewrap.own_packages()
    seccomp.filter_path()
    for path in folder, folder / "bot":
        os.chown(path, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 1)  # As it is for a program that this user starts.


def play(bot):
    linux.stay_on_this_core()
    log = BotLog()
    process = BotProcess(launch(bot, Sandbox()), bot.limits.memory_mb, log, Supervisor())
    try:
        return {"answer": json.loads(process.ask(b"", 1, 30)[0].move)}
    except Forfeit as forfeit:
        process.drain_log()
        return {"fault": forfeit.kind, "detail": forfeit.detail, "log": log.tail()}
    finally:
        process.close()


def problem_of(bot):
    try:
        building.build(bot, Sandbox())
    except Refusal as refusal:
        return str(refusal)
    return ""


def main(task, words, ordinary, limits):
    if limits.pop("old_kernel", False):
        caps.counts_each_sandbox = lambda: False
    vars(caps).update(limits)
    with scratch_folder() as folder:
        (folder / "bot").mkdir()
        shutil.copy(Path(__file__).with_name("grasping.py"), folder / "bot")
        if ordinary and os.getuid() == 0:
            become_ordinary(folder)
        command = ("python3", "-S", "grasping.py", *words)
        build = command if task == "build" else ()
        bot = Program(dir=str(folder / "bot"), run=command, build=build, limits=Limits(memory_mb=100))
        if task == "build":
            return {"problem": problem_of(bot), "files": len(os.listdir(bot.dir))}
        return play(bot) if task == "play" else {each.name: each.in_force for each in Sandbox().protections()}


if __name__ == "__main__":
    print(json.dumps(main(*json.loads(sys.argv[1]))))
