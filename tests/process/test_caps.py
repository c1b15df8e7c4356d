"""Sandboxed bots and builds that try to take more than their share, with small limits patched in."""

import json
import os
import platform
import subprocess
import sys

import pytest

from cardhall_tournament.process.sandbox.bubblewrap import Sandbox
from tests.runner.support import League, entry
from tests.support import ROOT, cardhall_process, lacking, need, need_module

_ALSO_NIGHTLY = pytest.param(True, marks=pytest.mark.nightly)
# Whoever is not root can test only as themselves.
USERS = pytest.mark.parametrize("ordinary", [False, _ALSO_NIGHTLY] if os.getuid() == 0 else [True])


@pytest.fixture(autouse=True, scope="module")
def _sandbox():
    if failure := Sandbox().failure():
        lacking(failure)


def attempt(task, *words, ordinary=True, env=None, **limits):
    command = [sys.executable, "-m", "tests.process.attempt", json.dumps([task, words, ordinary, limits])]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=env, timeout=120))


@USERS
@pytest.mark.parametrize("way", ["grab", "populate", "memfd", "headless"])
def test_memory_counts_however_it_is_taken(way, ordinary):
    assert attempt("play", way, ordinary=ordinary)["fault"] == "memory"


def test_what_is_only_reserved_does_not_count_and_nothing_counts_twice():
    assert attempt("play", "modest") == {"answer": 0}


@USERS
def test_the_kernel_ends_a_burst_of_forks_at_the_cap(ordinary):
    result = attempt("play", "forks", ordinary=ordinary, BOT_THREADS=12)
    assert result["fault"] == "memory"
    # The bot and the sandbox's first process are two of the twelve. It may be killed before its last line.
    assert result["log"].split()[-1] in ("9", "10")


@pytest.mark.parametrize("way", ["forks", "threads"])
def test_a_burst_is_a_fault_even_where_the_kernel_does_not_cap_it(way):
    result = attempt("play", way, BOT_THREADS=12, old_kernel=True)
    assert result["fault"] == "memory"
    assert "12" in result["detail"]


def test_a_bot_stays_on_its_core():
    if os.cpu_count() == 1:
        lacking("this machine has one core")
    assert attempt("play", "leave_core") == {"answer": [1, 1]}


@USERS
def test_calls_that_no_bot_needs_are_refused(ordinary):
    seccomp = need_module("pyseccomp")
    absent = ["bpf", "io_uring_setup", "keyctl", "userfaultfd", "perf_event_open", "shmget"]
    forbidden = ["ptrace", "process_vm_readv", "mount", "unshare", "setns"]
    numbers = {name: seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) for name in absent + forbidden}
    assert attempt("play", "calls", json.dumps(numbers), ordinary=ordinary)["answer"] == {
        **dict.fromkeys(absent, "ENOSYS"),
        **dict.fromkeys(forbidden, "EPERM"),
        "fallocate": "ENOTSUP",
        "packet socket": "EAFNOSUPPORT",
        "unix socket": "allowed",
        "oom_score_adj": "EROFS",
    }


@pytest.mark.parametrize(
    ("way", "limits", "cause"),
    [
        ("write", {"BUILD_DISK_MB": 20}, "20 MB"),
        ("write_unlisted", {"BUILD_DISK_MB": 20}, "20 MB"),
        ("write_unreadable", {"BUILD_DISK_MB": 20}, "Permission denied"),
        ("litter", {"BUILD_FILES": 250}, "250 files"),
        ("grab", {"BUILD_MEMORY_MB": 150}, "150 MB"),
        ("forks", {"BUILD_THREADS": 12}, "12 processes"),
    ],
)
def test_a_build_is_stopped_at_each_limit(way, limits, cause):
    result = attempt("build", way, **limits)
    assert cause in result["problem"]
    assert "build_ms" not in result["problem"]
    assert way != "write" or result["files"] < 200


def test_a_build_within_its_limits_is_left_alone():
    assert attempt("build", "litter", BUILD_FILES=300) == {"problem": "", "files": 301}


def test_address_sanitizer_plays_and_a_call_in_another_abi_is_fatal(tmp_path):
    """check-bot advises AddressSanitizer, which reserves terabytes."""
    need("cc")
    if platform.machine() != "x86_64":
        pytest.skip("the other ABI here is 32-bit x86")
    python = 'execlp("python3", "python3", "bot.py", (char *)0);'
    for name, first in ("sanitized", ""), ("other", 'int call = 20; asm volatile("int $0x80" : "+a"(call));'):
        folder = entry(tmp_path / "entries" / name, "./bot", "cc -fsanitize=address -o bot bot.c")
        (folder / "bot.c").write_text(f"#include <unistd.h>\nint main(void) {{ {first} {python} }}")
    league = League(tmp_path, {}, entries="entries", deals=1)
    league.run()
    assert {name: bool(row["faults"]) for name, row in league.standings().items()} == {
        "sanitized": False,
        "other": True,
    }


def lacks(protections):
    return {name for name, in_force in protections.items() if not in_force}


@USERS
def test_all_protections_are_in_force(ordinary):
    assert lacks(attempt("protections", ordinary=ordinary)) == set()


def test_without_libseccomp_nothing_is_played_and_the_package_is_named(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import ctypes.util\nctypes.util.find_library = lambda _: None"
    )
    words = "match", "sipa", entry(tmp_path / "bot"), "house:simple", "--sandbox"
    done = cardhall_process(*words, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)}, code=2)
    assert "libseccomp2" in done.stderr


def test_without_bubblewrap_nothing_is_in_force(tmp_path):
    assert set(attempt("protections", env={"PATH": str(tmp_path)}).values()) == {False}
