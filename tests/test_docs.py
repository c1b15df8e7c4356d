"""Runs the commands of the README and the docs, and follows their links.

A page's `sh` blocks run in order, in one scratch folder. A block with a title is a file there.
"""

import re
import subprocess

import pytest

from tests.plugins.installing import pip_env
from tests.support import ENV, ROOT, copy_folder, need, nightly

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
NEEDS = {"batch-contest.md": ["bwrap"], "search.md": ["bwrap", "node"]}
WITH_COMMANDS = [page for page in PAGES if "\n```sh\n" in page.read_text()]
# The first installs a package, and the others are references and no guides.
NIGHTLY = ["your-own-game.md", "command.md", "environment.md", "leagues.md", "python.md", "reports.md"]


def named(page):
    return str(page.relative_to(ROOT))


def run_block(text, folder, env=ENV):
    words = ["bash", "-euo", "pipefail", "-c", text]
    return subprocess.run(words, cwd=folder, env=env, capture_output=True, text=True, timeout=600)


@pytest.mark.long
@pytest.mark.parametrize(
    "page", [nightly(page) if page.name in NIGHTLY else page for page in WITH_COMMANDS], ids=named
)
def test_the_commands_work(page, tmp_path):
    for program in NEEDS.get(page.name, ()):
        need(program)
    for folder in "bots", "service/examples", "tournament/examples":
        copy_folder(ROOT / folder, tmp_path / folder)
    env = ENV | pip_env(tmp_path / "site") if page.name == "your-own-game.md" else ENV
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
def test_the_linked_files_exist():
    """`make docs` checks the links to pages and their anchors, but passes over those to other files."""
    linked = [
        page.parent / path
        for page in PAGES
        for path in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    ]
    assert linked and [path for path in linked if not path.exists()] == []


@pytest.mark.quick
def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []
