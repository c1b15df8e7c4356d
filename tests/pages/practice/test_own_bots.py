"""`cardhall play`, and `make play`."""

import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.pages.practice.playing import at_turn, follow_hints, press, remember
from tests.support import BIN, CARDHALL, ENV, ROOT, free_address, need, need_module, wait_for
from tests.tables.test_sitting import BOT, PATIENT


@contextmanager
def playing(words, tmp_path, cwd):
    """Gives the link that the command has opened in a browser."""
    need_module("connectrpc")
    opened = tmp_path / "opened"
    env = {**ENV, "BROWSER": f"""sh -c 'echo "%s" > {opened}'"""}
    with subprocess.Popen(words, cwd=cwd, env=env, start_new_session=True) as command:
        try:
            yield wait_for(lambda: opened.exists() and opened.read_text().strip())
        finally:
            os.killpg(command.pid, signal.SIGTERM)


def test_a_bots_notes_wait_for_the_rounds_end_or_the_asking_and_the_viewer_has_them(page, tmp_path):
    words = [CARDHALL, "play", "sipa", BOT, *PATIENT, "--option", "max_rounds=1", "--http", ":0"]
    with playing(words, tmp_path, tmp_path) as link:
        address, _, key = link.removesuffix("&bots").partition("#key=")
        remember(page, address, known=["sipa"])
        page.goto(link)
        at_turn(page, "yours", 0)
        press(page, "hint", "play")
        page.wait_for_selector("#story li:has-text('sitter.py played')")
        assert page.request.post(f"{address}play/notes", form={"key": key}).json() == []
        assert page.request.post(f"{address}play/notes", form={"key": "x", "at_once": 1}).status == 403
        page.click("#open-company")
        page.check("#notes-at-once")
        page.wait_for_selector("#story li:has-text('sitter.py played') .said:has-text('<i>secret</i> play')")
        page.uncheck("#notes-at-once")
        page.wait_for_selector(".said", state="detached")
        page.keyboard.press("Escape")

        follow_hints(page)
        page.wait_for_selector(".said >> nth=4")
        notes = page.locator(".said").all_text_contents()
        with page.expect_popup() as opening:
            press(page, "replay")
        with opening.value as viewer:
            viewer.wait_for_selector("#story li")
            viewer.keyboard.press("End")
            viewer.get_by_text(notes[-1]).first.wait_for()
        press(page, "again")
        at_turn(page, "yours", 1)  # The bot has come along, and leads this time.
        page.goto(f"{address}healthz")
        page.evaluate("localStorage.clear()")
        page.goto("about:blank")
    assert b"secret" not in (tmp_path / "runs/tables.db").read_bytes()


@pytest.mark.nightly
def test_make_play_opens_the_lobby(page, tmp_path):
    # --old-file keeps make from installing anything.
    words = [need("make"), "--old-file=.venv/with-web", "play", f"BIN={BIN}", f"HTTP={free_address()}"]
    with playing([*words, f"TABLES={tmp_path}/tables.db"], tmp_path, ROOT) as link:
        page.goto(link)
        page.wait_for_selector("#friends")
        page.goto("about:blank")
