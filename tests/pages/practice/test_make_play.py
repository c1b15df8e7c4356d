import os
import signal
import subprocess
from urllib.request import ProxyHandler, build_opener

from cardhall.tables.table import MAX_OPTIONS
from cardhall.web.practice import page
from tests.support import BIN, ENV, ROOT, free_address, need, wait_for


def test_make_play_serves_tables_and_opens_the_page(tmp_path):
    opened, address = tmp_path / "opened", free_address()
    env = {**ENV, "BROWSER": f"sh -c 'echo %s > {opened}'"}
    # --old-file keeps make from installing anything.
    words = [
        need("make"),
        "--old-file=.venv/with-web",
        "play",
        f"BIN={BIN}",
        f"HTTP={address}",
        f"TABLES={tmp_path}/tables.db",
    ]
    with subprocess.Popen(words, cwd=ROOT, env=env, start_new_session=True) as make:
        try:
            url = wait_for(lambda: opened.exists() and opened.read_text().strip())
            assert url == f"http://{address}/"
            with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
                assert answer.read().decode() == page(tuple(MAX_OPTIONS.items()))
        finally:
            os.killpg(make.pid, signal.SIGTERM)
