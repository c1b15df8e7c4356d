"""All that only Linux has, each with what other systems do instead."""

import ctypes
import math
import os
import re
import resource
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

IS_LINUX = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36
_RLIMIT_LOCKS = 10
_MARK = re.compile(rb"\nMax file locks +(\d+)")
# We look at no more open files than this. Looking is not on a bot's clock, so it must not be able to slow us.
_MAX_OPEN_FILES = 512
# As a process's status names them, and as its smaps_rollup does.
_PRIVATE_KB = re.compile(rb"\n(?:RssAnon|VmSwap|Pss_Anon|SwapPss):\s+(\d+)")
_SHARED_KB = re.compile(rb"\n(?:RssShmem|Pss_Shmem):\s+(\d+)")
_THREADS = re.compile(rb"\nThreads:\s+(\d+)")
# Processes that are not ours, and so never will be. The inode tells when a number has been used again.
_strangers: dict[int, int] = {}
adopts_orphans = False


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if IS_LINUX else list(range(os.cpu_count() or 1))


def core_count(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that we can keep busy, which a container's quota may make fewer than we see."""
    for files in ["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]:  # cgroup v2, and v1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in files).split())
            if quota > 0:
                return min(len(cores()), math.ceil(quota / period))
    return len(cores())


def allow_cores(share: list[int]) -> None:
    if IS_LINUX:
        with suppress(OSError):
            os.sched_setaffinity(0, share)


def stay_on_this_core() -> None:
    """Bots inherit it. They take turns, so one core is enough, and is steadier and faster than two."""
    if IS_LINUX:
        allow_cores([psutil.Process().cpu_num()])


def adopt_orphans() -> None:
    """A process whose parent dies becomes our child, not init's, so that we can still find it."""
    global adopts_orphans
    if IS_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        adopts_orphans = True


@contextmanager
def marking(mark: int) -> Iterator[None]:
    """A process that we start meanwhile bears this number, and so do all that descend from it.

    It is kept as the limit on file locks, which Linux does not enforce. Unlike a variable of the
    environment, that survives `env -i`, and can still be read once the process has ended.
    """
    before = None
    if IS_LINUX:
        with suppress(OSError, ValueError):
            before = resource.prlimit(0, _RLIMIT_LOCKS, (mark, resource.getrlimit(_RLIMIT_LOCKS)[1]))
    try:
        yield
    finally:
        if before:
            resource.setrlimit(_RLIMIT_LOCKS, before)


def mark_of(pid: int) -> int | None:
    found = _MARK.search(_read(f"/proc/{pid}/limits"))
    return int(found[1]) if found else None


def _read(path: str) -> bytes:
    """A file of /proc, or nothing if its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def family() -> dict[int, int]:
    """Every process below this one, with its parent. Parents come before their children."""
    parents = _parents() if IS_LINUX else _parents_anywhere()
    found = {os.getpid(): 0}
    while below := {pid: parent for pid, parent in parents.items() if parent in found and pid not in found}:
        found |= below
    del found[os.getpid()]
    return found


def _parents() -> dict[int, int]:
    """Asked many times a second, so it reads nothing twice about a stranger, as psutil would."""
    with os.scandir("/proc") as entries:
        inodes = {int(entry.name): entry.inode() for entry in entries if entry.name.isdigit()}
    for pid, _ in _strangers.items() - inodes.items():
        _strangers.pop(pid, None)
    parents = {}
    for pid in sorted(inodes.keys() - _strangers.keys() - {os.getpid()}):
        if fields := _read(f"/proc/{pid}/stat").rpartition(b") ")[2].split(maxsplit=2):
            parent = int(fields[1])
            if parent == 0 or parent in _strangers:
                _strangers[pid] = inodes[pid]
            else:
                parents[pid] = parent
    return parents


def _parents_anywhere() -> dict[int, int]:
    return {process.pid: process.info["ppid"] for process in psutil.process_iter(["ppid"])}


def is_runnable(pid: int) -> bool:
    """Only on Linux. Elsewhere psutil reports an idle process as running."""
    return any(_read(f"{thread}/stat").rpartition(b") ")[2][:1] == b"R" for thread in _threads(pid))


def cpu_seconds(pid: int) -> float:
    with suppress(psutil.Error):
        return float(sum(psutil.Process(pid).cpu_times()[:4]))
    return 0.0


def seconds_waited(pids: list[int]) -> dict[str, float]:
    """For each thread, how long it has stood in line for a core. Empty where the system does not tell."""
    figures = {thread: _read(f"{thread}/schedstat").split() for pid in pids for thread in _threads(pid)}
    return {thread: int(fields[1]) / 1e9 for thread, fields in figures.items() if fields}


class Usage(NamedTuple):
    memory: int  # In bytes, leaving out programs and mapped files.
    threads: int


def usage(pids: list[int], memory_limit: int) -> Usage:
    """Dividing the pages that these share is slow, so it is done only if they seem to be over the limit."""
    if not IS_LINUX:
        return Usage(sum(map(_resident_anywhere, pids)), len(pids))
    statuses = dict(map(_status, pids))
    memfds = sum(file.st_blocks * 512 for file in _nameless_files(statuses, "/memfd:"))

    def memory(text: bytes) -> int:
        # A memfd that is mapped is among the shared pages too, and must not count twice.
        return (_total(_PRIVATE_KB, text) << 10) + max(memfds, _total(_SHARED_KB, text) << 10)

    roughly = b"".join(statuses.values())
    used = memory(roughly)
    if used > memory_limit:
        used = memory(b"".join(_exactly(folder) or status for folder, status in statuses.items()))
    return Usage(used, _total(_THREADS, roughly))


def deleted_files(pids: list[int]) -> list[os.stat_result]:
    """Those that these processes hold open, which take room though no folder lists them."""
    return _nameless_files(dict(map(_status, pids)), "/")


def _resident_anywhere(pid: int) -> int:
    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def _status(pid: int) -> tuple[str, bytes]:
    """A folder of /proc that describes the process, and the status in it."""
    folder = f"/proc/{pid}"
    status = _read(f"{folder}/status")
    # Once its first thread has ended, only the other threads show its memory and its files.
    if b"\nRssAnon:" not in status and (threads := _threads(pid)):
        return threads[-1], _read(f"{threads[-1]}/status")
    return folder, status


def _exactly(folder: str) -> bytes:
    text = _read(f"{folder}/smaps_rollup")
    return text if b"Pss_Anon" in text else b""


def _total(field: re.Pattern[bytes], text: bytes) -> int:
    return sum(map(int, field.findall(text)))


def _nameless_files(folders: Iterable[str], prefix: str) -> list[os.stat_result]:
    files = {}
    for link in islice(_open_files(folders), _MAX_OPEN_FILES):
        with suppress(OSError):
            if os.readlink(link).startswith(prefix) and (file := os.stat(link)).st_nlink == 0:
                files[file.st_dev, file.st_ino] = file
    return list(files.values())


def _open_files(folders: Iterable[str]) -> Iterator[str]:
    for folder in folders:
        with suppress(OSError):
            yield from (f"{folder}/fd/{number}" for number in os.listdir(f"{folder}/fd"))
