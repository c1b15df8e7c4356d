"""Holding a sandboxed build to its memory, threads and disk."""

import os
from contextlib import suppress
from time import monotonic

from cardhall_tournament.process import linux
from cardhall_tournament.process.processes import ProcessTree
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox import caps

_MEASURE_EVERY = 0.05


class BuildWatch:
    """Make it before the build starts, since only what the build adds to its folder counts."""

    def __init__(self, bot: Program) -> None:
        self._folder = bot.dir
        self._memory_mb = max(caps.BUILD_MEMORY_MB, bot.limits.memory_mb)
        self._device = os.stat(bot.dir).st_dev
        self._bytes_before, self._files_before = _folder_size(bot.dir)
        self._next_measuring = self._next_walk = 0.0

    def excess(self, tree: ProcessTree) -> str:
        """The limit that the build has broken, or nothing. Ask often, and once more when it has ended."""
        now, has_ended = monotonic(), tree.root.returncode is not None
        if now < self._next_measuring and not has_ended:
            return ""
        self._next_measuring = now + _MEASURE_EVERY
        pids = tree.pids()
        memory, threads = linux.usage(pids, self._memory_mb << 20)
        if threads > caps.BUILD_THREADS:
            return f"it had more than {caps.BUILD_THREADS:,} processes and threads"
        if memory > self._memory_mb << 20:
            return f"it used more than {self._memory_mb:,} MB of memory"
        return self._disk_excess(pids) if has_ended or now >= self._next_walk else ""

    def _disk_excess(self, pids: list[int]) -> str:
        started = monotonic()
        try:
            size, files = _folder_size(self._folder)
        except OSError as error:  # Anything could be hidden in there.
            return f"it made a folder that cannot be measured ({error.strerror})"
        self._next_walk = started + 2 * (monotonic() - started)  # A large folder leaves the build some time.
        size += sum(file.st_size for file in linux.deleted_files(pids) if file.st_dev == self._device)
        if size - self._bytes_before > caps.BUILD_DISK_MB << 20:
            return f"it wrote more than {caps.BUILD_DISK_MB:,} MB to its folder"
        if files - self._files_before > caps.BUILD_FILES:
            return f"it made more than {caps.BUILD_FILES:,} files and folders"
        return ""


def _folder_size(top: str) -> tuple[int, int]:
    """Its bytes, and how many files and folders it holds. A file with several names is paid for once."""
    sizes, count, folders = {}, 0, [top]
    while folders:
        # The build may remove or replace anything while we look.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    file = entry.stat(follow_symlinks=False)
                    sizes[file.st_ino] = max(file.st_size, file.st_blocks * 512)
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    return sum(sizes.values()), count
