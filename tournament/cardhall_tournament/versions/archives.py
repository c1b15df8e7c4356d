"""Unpacking a stranger's archive in a process of its own, whose memory and processor time are capped."""

import atexit
import os
import pickle
import resource
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from cardhall_tournament.errors import Failure, Refusal, is_machines_fault
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.members import archive_members
from cardhall_tournament.versions.unpacking import unpack
from cardhall_tournament.versions.version import Digests

MEMORY_MB = 256
SECONDS = 60  # Of the processor, so that a busy machine refuses nothing.
_BYTES_FOR_A_SECOND_MORE = 4 << 20
_OUT_OF_MEMORY = 12  # An exit status.
_CRASHES = (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT)
# Starting one costs as much as unpacking fifty small archives, so they are used again.
_idle: list[subprocess.Popen[bytes]] = []


def unpack_archive(file: str | Path, folder: Path, most_bytes: int, stop: Stop) -> Digests:
    """Raises only Refusal, Failure or Stopped, whatever the file holds. Threads may call it at once."""
    seconds = SECONDS + most_bytes // _BYTES_FOR_A_SECOND_MORE
    paths = [os.fsencode(os.path.abspath(path)) for path in (file, folder)]
    unpacker = _idle_or_new()
    assert unpacker.stdin and unpacker.stdout
    try:
        os.write(unpacker.stdin.fileno(), pickle.dumps((*paths, most_bytes, seconds)))
        answered = select.poll()
        answered.register(unpacker.stdout, select.POLLIN)
        stop.check()
        while not answered.poll(50):
            stop.check()
        answer: Digests | Refusal | Failure = pickle.load(unpacker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        unpacker.communicate()
        raise _why_it_ended(unpacker.returncode, seconds) from None
    except BaseException:
        _end(unpacker)
        raise
    _idle.append(unpacker)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _idle_or_new() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (unpacker := _idle.pop()).poll() is not None:
            _end(unpacker)
        return unpacker
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__]
    try:
        # In a session of its own, since a Ctrl-C must reach it only as a Stop.
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
    except OSError as error:
        raise Failure(f"this machine cannot start another process: {error.strerror}") from None


def _why_it_ended(status: int, seconds: float) -> Refusal | Failure:
    if status == _OUT_OF_MEMORY:
        return Refusal(f"unpacking it takes more than {MEMORY_MB} MiB of memory; pack it as an ordinary zip")
    if status == -signal.SIGPROF:
        return Refusal(f"unpacking it takes more than {seconds:,} s")
    if status in _CRASHES:
        return Refusal("it cannot be unpacked, and may be damaged")
    return Failure(f"the process that unpacks archives ended with status {status}")


def _end(unpacker: subprocess.Popen[bytes]) -> None:
    unpacker.kill()
    unpacker.communicate()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def unpack_here(file: str, folder: Path, most_bytes: int) -> Digests | Refusal | Failure:
    """With no cap. Only the unpacker and the fuzzer call it."""
    try:
        with open(file, "rb") as content, archive_members(content) as members:
            return unpack(members, folder, most_bytes, Stop())
    except (Refusal, Failure) as error:
        return error
    except MemoryError:
        raise
    except Exception as error:  # The libraries raise errors of every kind for bytes that they do not expect.
        if is_machines_fault(error):
            return Failure(f"it cannot be unpacked: {error}")
        return Refusal(f"it may be damaged or cut short, so pack it again: {str(error)[:200]}")


def _serve() -> None:
    """Until our input ends, as it does when our parent dies."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The hard limit is lower still, or the system has none.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MB << 20, MEMORY_MB << 20))
    try:
        while True:
            file, folder, most_bytes, seconds = pickle.load(sys.stdin.buffer)
            signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends us, even within a library's call.
            answer = unpack_here(os.fsdecode(file), Path(os.fsdecode(folder)), most_bytes)
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.flush()
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    _serve()
