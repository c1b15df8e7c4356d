"""A large run: its time against a tenth of it, its memory, and how soon it carries on and exports."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.speed.manual import Ratio
from benchmarks.speed.measure import PLAIN_HEADER, row
from benchmarks.speed.runner import CARDHALL


def watch(*words: str) -> tuple[float, float, float]:
    """The command's seconds in all and until its first output, and the most MB used, workers included."""
    with TemporaryDirectory() as home, open(Path(home, "output"), "w+b") as output:
        started, under_way, most = time.perf_counter(), 0.0, 0
        process = psutil.Popen([CARDHALL, *words], stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            if not under_way and Path(output.name).stat().st_size:
                under_way = time.perf_counter() - started
            with suppress(psutil.Error):
                most = max(most, sum(each.memory_info().rss for each in [process, *process.children()]))
            time.sleep(0.05)
        assert process.returncode == 0
        return time.perf_counter() - started, under_way, most / 1e6


def match(out: Path, games: int) -> tuple[float, float, float]:
    bots = "house:simple", "house:random"
    return watch("match", "sipa", *bots, "--seed", "scale", "--deals", str(games // 2), "--out", str(out))


def main() -> None:
    with TemporaryDirectory() as home:
        small, _, _ = match(Path(home, "small"), 10_000)
        large, _, memory = match(Path(home, "large"), 100_000)
        _, carrying_on, _ = match(Path(home, "large"), 100_002)
        export, _, export_memory = watch("export", str(Path(home, "large")))
    print(PLAIN_HEADER)
    row("100,000 games against 10,000", f"{large:.0f} s, {Ratio(large / small, is_time=True)}")
    row("Memory of the runner and its workers", f"{memory:.0f} MB")
    row("Carrying on starts after", f"{carrying_on:.1f} s")
    row("`export`: time, memory", f"{export:.0f} s, {export_memory:.0f} MB")


if __name__ == "__main__":
    main()
