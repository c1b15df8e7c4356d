"""Runs the commands of the README and the docs, and checks the manual's links and length.

A page's `sh` blocks run in order, in one scratch folder. A block with a title is a file there.
"""

import os
import re
import shlex
import subprocess
import tomllib

import pytest
import typer.main

from cardhall_tournament.cli import build_app
from tests.plugins.installing import pip_env
from tests.support import ENV, ROOT, copy_folder, need, nightly

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITTEN = [page for page in PAGES if page.parent.name != "reference"]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
NEEDS = {"host-a-contest.md": ["bwrap"], "improve-a-bot.md": ["bwrap", "node"], "league-in-ci.md": ["git"]}
WITH_COMMANDS = [page for page in PAGES if "\n```sh\n" in page.read_text()]
# The first installs a package, and the others are no guides.
NIGHTLY = ["add-a-game.md", "reports.md", "training.md"]
GIT = {"GIT_CONFIG_GLOBAL": os.devnull} | {
    f"GIT_{who}_{what}": "reader" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
}


def named(page):
    return str(page.relative_to(ROOT))


def run_block(text, folder, env=ENV):
    words = ["bash", "-euo", "pipefail", "-c", text]
    return subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True, timeout=600)


def console_commands(page):
    """The commands that a page shows after a prompt."""
    return re.findall(r"^\$ (.*)", page.read_text().replace("\\\n", ""), re.MULTILINE)


@pytest.mark.long
@pytest.mark.parametrize(
    "page", [nightly(page) if page.name in NIGHTLY else page for page in WITH_COMMANDS], ids=named
)
def test_the_commands_work(page, tmp_path):
    for program in NEEDS.get(page.name, ()):
        need(program)
    for folder in "bots/examples", "service/examples", "deploy":
        copy_folder(ROOT / folder, tmp_path / folder)
    env = ENV | GIT | (pip_env(tmp_path / "site") if page.name == "add-a-game.md" else {})
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text)
        elif language == "sh":
            done = run_block(text, tmp_path, env)
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"


@pytest.mark.quick
@pytest.mark.parametrize("text", ["false | cat", "false\ntrue", "echo $NO_SUCH_VARIABLE"])
def test_a_failure_anywhere_in_a_block_counts(text, tmp_path):
    assert run_block(text, tmp_path).returncode != 0


@pytest.mark.quick
def test_no_commands_hide_in_a_block_that_is_not_run():
    """A `console` block is the one way to show commands that cannot be run here."""
    languages = {language for page in PAGES for language, _, _ in BLOCK.findall(page.read_text())}
    assert "sh" in languages and not languages & {"bash", "shell", "zsh"}


@pytest.mark.quick
def test_the_commands_that_need_a_server_are_spelt_right():
    shown = [
        found[1].removesuffix("&")
        for page in WRITTEN
        for line in console_commands(page)
        if (found := re.match(r"(?:\w+=\S+ |sudo -u .*/bin/)?cardhall (.*)", line))
    ]
    assert len(shown) > 10
    top = typer.main.get_command(build_app())
    for line in shown:
        command, words = top, shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags, line


@pytest.mark.quick
def test_the_linked_files_exist():
    """`make docs` checks the links to pages and their anchors, but passes over those to other files."""
    linked = [
        page.parent / path
        for page in PAGES
        for path in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    ]
    assert linked and [path for path in linked if not path.exists()] == []
    assert {*(ROOT / "docs/images").iterdir()} <= {path.resolve() for path in linked}


@pytest.mark.quick
def test_the_pages_that_the_code_names_exist():
    """Messages and comments name a page as docs/PAGE, and a contest's pages link to manual/PAGE."""
    code = "".join(
        path.read_text()
        for folder in ("benchmarks", "bots", "deploy", "protos", "service", "tournament")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".mjs", ".html", ".proto", ".conf", ".service")
    )
    mentions = set(re.findall(r'(?:docs|"manual)/([\w/-]+\.md)#?([a-z-]*)', code))
    assert mentions
    for path, anchor in mentions:
        headings = re.findall(r"^#+ (.*)", (ROOT / "docs" / path).read_text(), re.MULTILINE)
        assert anchor in ["", *(each.lower().replace(" ", "-") for each in headings)], path


@pytest.mark.quick
def test_the_readme_lists_every_guide_and_topic():
    readme, pages = PAGES[0].read_text(), [page for page in WRITTEN if page.parent.name in ("docs", "guides")]
    assert [named(page) for page in pages if f"({named(page)}" not in readme] == []


@pytest.mark.quick
def test_the_sites_navigation_has_every_page_once():
    nav = tomllib.loads((ROOT / "zensical.toml").read_text())["project"]["nav"]
    assert sorted(re.findall(r"[\w/-]+\.md", str(nav))) == sorted(map(named, PAGES))


@pytest.mark.quick
def test_the_manual_stays_short():
    """The words are counted as `wc -w` counts them. To add something, cut something."""
    assert sum(len(page.read_text().split()) for page in WRITTEN) <= 32_000
