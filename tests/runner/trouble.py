"""A bot for the runner's tests: `trouble.py HABIT [ARGUMENT]`. With none it plays its first legal move."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

habit, argument = [*sys.argv[1:], "", ""][:2]


def note(text):
    with open(argument, "a") as file:
        file.write(text + "\n")


def reply(message, **more):
    ending = "\r\n" if habit == "chatty" else "\n"
    line = json.dumps({"id": message["id"], **more}) + ending
    os.write(1, line.encode())


def stubborn_child(code="time.sleep(600)"):
    """It ignores SIGTERM, leaves our session, and loses its parent."""
    start = (
        "import os, signal, time\nsignal.signal(15, signal.SIG_IGN)\nos.setsid()\nos.fork() and os._exit(0)\n"
    )
    subprocess.run([sys.executable, "-c", start + code, argument], stdin=subprocess.DEVNULL, check=True)


def think(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def think_and_wake():
    """The kernel's timers send us SIGCONT soon after each stop. A stop may cancel one, so there are many."""
    import ctypes

    system, timers = ctypes.CDLL("librt.so.1"), [ctypes.c_void_p() for _ in range(100)]
    sigcont = (ctypes.c_int * 16)(0, 0, signal.SIGCONT)
    for timer in timers:
        system.timer_create(time.CLOCK_MONOTONIC, sigcont, ctypes.byref(timer))
    while True:
        for number, timer in enumerate(timers, 1):
            system.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, 0, number * 2_000_000), None)


def hello(message):
    if habit == "slow-start":
        note("started")
        time.sleep(3)
    elif habit == "mute":
        time.sleep(600)
    elif habit in ("parent", "sleepy-parent"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        stubborn_child()
    elif habit == "spinner":
        for _ in range(8):
            stubborn_child("os.sched_setaffinity(0, range(os.cpu_count()))\nwhile True: pass")
    elif habit == "waker":
        threading.Thread(target=think_and_wake, daemon=True).start()
    elif habit == "forker":
        stubborn_child("for _ in range(100_000): os.fork() and os._exit(0); sum(range(20_000))")
    elif habit == "spy":
        note(json.dumps({"arguments": sys.argv, "environment": dict(os.environ)}))
    reply(message)
    if habit == "deaf":
        for guess in range(2, 100_000):
            reply({"id": guess}, move="bid 0")
            time.sleep(0.01)


def act(message):
    move, step = message["legal"][0], message["view"]["step"]
    if habit == "last":
        move = message["legal"][-1]
    elif habit == "no-flush":
        return print(json.dumps({"id": message["id"], "move": move}))
    elif habit == "half-line":
        return os.write(1, b'{"id": ')
    elif habit == "crash" and step >= 4:
        sys.exit("my last words")
    elif habit == "crash-in-seat" and message["view"]["seat"] == int(argument):
        os._exit(7)
    elif habit == "illegal":
        move = argument
    elif habit == "shouting":
        move = f"  {move.upper().replace('T', '10')} "
    elif habit == "nan":
        return reply(message, move=move, worth=float("nan"))
    elif habit == "no-move":
        return reply(message)
    elif habit == "twice":
        reply({"id": message["id"] - 1}, move="stale")
        reply(message, move=move)
        move = "stale"
    elif habit == "chatty":
        os.write(
            1, b'thinking\r\n[1]\n{"id": true, "move": "x"}\n{"move": "x"}\n\xff\n' + b"[" * 5000 + b"\n"
        )
    elif habit == "noisy":
        os.write(2, (json.dumps({"id": message["id"], "move": "x"}) + "\n").encode() * 100_000)
    elif habit == "endless":
        while True:
            os.write(1, b"x" * 65536)
    elif habit == "sleepy" or (habit == "late" and step < 2 and message["view"]["seat"] == 0):
        time.sleep(float(argument))
    elif habit == "sleepy-parent":
        note("asleep")
        time.sleep(60)
    elif habit == "thinker":
        think(float(argument))
    elif habit == "greedy":
        act.hoard = b"x" * (int(argument) << 20)
    elif habit == "writer":
        note("another move")
    elif habit == "killer" and (argument == "always" or not os.path.exists(argument)):
        note("done")
        os.kill(os.getppid(), signal.SIGKILL)
    return reply(message, move=move)


for line in sys.stdin:
    message = json.loads(line)
    if habit == "spy":
        note(f"{os.getpid()} {line.strip()}")
    if message["type"] == "hello":
        hello(message)
    elif message["type"] == "act":
        act(message)
    elif "id" in message:
        reply(message)
