"""Which of the sandbox's protections hold on this machine, found by trying them."""

from collections.abc import Callable
from typing import NamedTuple

from cardhall_tournament.process.sandbox import caps


class Protection(NamedTuple):
    name: str
    in_force: bool
    detail: str


def probe(failure: str, succeeds: Callable[[str], bool]) -> list[Protection]:
    """`succeeds` runs a shell script in the sandbox. `failure` is why the sandbox cannot start, if so."""

    def protection(name: str, script: str, if_so: str, if_not: str) -> Protection:
        if failure:
            return Protection(name, False, "This needs the sandbox, which cannot start.")
        holds = succeeds(script)
        return Protection(name, holds, if_so if holds else if_not)

    isolation = "A bot or a build has no network, and sees only its own folder and the paths shown to all."
    # The kernel refuses an empty set of cores, so this succeeds only if the filter answers in its place.
    is_filtered = "taskset 0 true"
    return [
        Protection("Isolation", not failure, _sentences(failure) or isolation),
        protection(
            "System call filter",
            is_filtered,
            "Calls that a bot never needs, such as ptrace, bpf, io_uring and mount, are refused.",
            "The filter could not be shown to work; its test needs taskset, from util-linux.",
        ),
        protection(
            "One core",
            is_filtered,
            "A bot cannot leave the core of its table.",
            "A bot can move to other cores and slow other tables. Only the system call filter prevents that.",
        ),
        protection(
            "Process cap",
            # `timeout` exits with 125 if it cannot fork.
            "prlimit --nproc=1 timeout 9 true; test $? = 125" if caps.counts_each_sandbox() else "false",
            f"The kernel holds a bot to {caps.BOT_THREADS:,} processes and threads, "
            f"and a build to {caps.BUILD_THREADS:,}.",
            "Processes and threads are counted 20 times a second, so a burst can pass the limit before it "
            "is stopped. The kernel's cap needs Linux 5.14 or later, and prlimit from util-linux.",
        ),
        protection(
            "Memory watch",
            "grep -q RssAnon /proc/self/status",
            "Memory is measured 20 times a second. A bot is stopped once it is over memory_mb, and a build "
            f"once it is over both that and {caps.BUILD_MEMORY_MB:,} MB. This is no cap by the kernel: a "
            "sudden grab passes the limit for a moment, and a hostile bot can hide memory from the measure.",
            "This kernel does not tell how much memory a process uses.",
        ),
        protection(
            "Bots die first",
            "grep -qx 1000 /proc/self/oom_score_adj && ! echo 1000 >/proc/self/oom_score_adj",
            "If the machine runs out of memory, the kernel kills bots and builds before Cardhall.",
            "If the machine runs out of memory, the kernel may kill Cardhall before the bot that used it.",
        ),
        Protection(
            "Build disk watch",
            not failure,
            f"A build in the sandbox is stopped once it is seen to have added {caps.BUILD_DISK_MB:,} MB or "
            f"{caps.BUILD_FILES:,} files to its folder. A bot that plays there cannot write to the disk.",
        ),
    ]


def _sentences(lines: str) -> str:
    return " ".join(f"{line[0].upper()}{line[1:].rstrip('.')}." for line in lines.splitlines() if line)
