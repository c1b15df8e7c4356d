"""A crash is told in the words of the bot's own language."""

import pytest

from tests.runner.support import League, entry
from tests.support import need


def crash_detail(folder, limits=None):
    league = League(
        folder.parent, {"bot": {"dir": folder.name, "limits": limits or {}}, "house": "house:simple"}, deals=1
    )
    league.run("--jobs", 1)  # Some compile in their folder as they start.
    return league.faults()[0]["detail"]


# Each fails deep in its stack, or says more afterwards, so that its error is far from the end of its log.
CRASHES = {
    "python3": (
        "a.py",
        "import atexit\natexit.register(print, 'bye\\n' * 9, file=__import__('sys').stderr)\n{}['needle']",
        "python3 a.py",
    ),
    "node": (
        "a.js",
        "const f = (n) => { if (n) f(n - 1); throw new Error('nee' + 'dle') }; f(30)",
        "node a.js",
    ),
    "javac": (
        "A.java",
        "class A "
        '{ static void f(int n) { if (n > 0) f(n - 1); throw new Error("needle"); } '
        "public static void main(String[] a) { f(99); } }",
        "java A.java",
    ),
    "go": (
        "a.go",
        'package main\nfunc f(n int) { if n > 0 { f(n - 1) }; panic("needle") }\nfunc main() { f(40) }',
        "go run a.go",
    ),
    "rustc": ("a.rs", 'fn main() { panic!("needle") }', "sh -c 'rustc a.rs && RUST_BACKTRACE=full ./a'"),
    "cc": (
        "a.c",
        '#include <assert.h>\nint main() { assert(!"needle"); }',
        "sh -c 'cc a.c && ./a.out; seq 9 >&2'",
    ),
}


@pytest.mark.parametrize(
    "tool",
    [
        "python3",
        "node",
        "cc",
        *(pytest.param(tool, marks=pytest.mark.nightly) for tool in ("go", "rustc", "javac")),
    ],
)
def test_a_crash_is_told_with_the_errors_own_line(tmp_path, tool):
    need(tool)
    name, source, run = CRASHES[tool]
    (entry(tmp_path / "bot", run) / name).write_text(source)
    assert "needle" in crash_detail(tmp_path / "bot")


@pytest.mark.nightly
def test_a_java_bot_that_outgrows_its_memory_is_given_the_flag(tmp_path):
    need("javac")
    source = (
        "class A "
        "{ static Object kept; public static void main(String[] a) { for (;;) kept = new byte[9999]; } }"
    )
    (entry(tmp_path / "bot", "java A.java") / "A.java").write_text(source)
    assert "-Xmx32m" in crash_detail(tmp_path / "bot", {"memory_mb": 64})
