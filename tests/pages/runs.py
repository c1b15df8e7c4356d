"""Real runs for the pages to show, and what a reader finds on a page."""

import subprocess
import sys
from contextlib import contextmanager

from cardhall_tournament.report import files
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading
from tests.runner.support import play_here
from tests.support import CARDHALL, ENV

# It crashes at its third move, after a long log.
_CRASHER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act" and message["view"]["step"] >= 4:
        sys.exit("thinking\\n" * 300 + sys.argv[1])
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": message.get("legal", [""])[0]}), flush=True)
"""


def crasher(last_words):
    return {"run": [sys.executable, "-S", "-E", "-c", _CRASHER, last_words]}


def reported(league):
    """Plays it and writes its report, without the cost of starting the command. Gives the page's address."""
    play_here(league)
    with reading(league.out) as store:
        files.write_reports(Results(store, league.out))
    return (league.out / "report.html").as_uri()


def stored(folder):
    with reading(folder) as store:
        records = store.records()
        return [records.load(row).record for row in records.rows()]


@contextmanager
def viewing(folder, *flags):
    """Gives the address that `cardhall view` prints."""
    words = [CARDHALL, "view", folder, "--http", "127.0.0.1:0", *flags]
    with subprocess.Popen(words, env=ENV, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
        assert server.wait() == 0


def visit(page, address, ready):
    """As a new page, even if only the part after the # differs."""
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector(ready)


def listed_games(page):
    return page.locator("#bot-games tbody tr").evaluate_all("all => all.map((row) => row.dataset.game)")


def fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    return page.evaluate("document.documentElement.scrollWidth") <= 360
