"""The commands of docs/guides/host-a-contest.md that need a server. tests/test_docs.py runs the others."""

import csv
import subprocess
from contextlib import ExitStack

import pytest

from tests.support import ENV, ROOT, cardhall, free_address, need, wait_for
from tests.test_docs import console_commands, run_block


@pytest.mark.nightly
@pytest.mark.long
def test_the_guides_contest_takes_an_upload_and_a_remote_bot_and_is_published(tmp_path):
    need("bwrap"), need("curl")
    address, file = free_address(), tmp_path / "cup/contest.toml"
    serve, submit, publish, connect = (
        line.replace("127.0.0.1:8080", address)
        for line in console_commands(ROOT / "docs/guides/host-a-contest.md")
    )
    cardhall("new-bot", "mybot", cwd=tmp_path)
    cardhall("contest", "new", "cup", "--game", "sipa", cwd=tmp_path)
    file.write_text(file.read_text().replace("# remote", "remote").replace("deals = 20", "deals = 1"))
    (tmp_path / "cup/roster.csv").write_text("name\nnorth\nsouth\n")
    north, south = csv.DictReader(cardhall("contest", "keys", file).stdout.splitlines())
    organiser = cardhall("contest", "keys", file, "--organiser").stdout.strip().partition("#")[2]

    def works(command):
        return run_block(command, tmp_path, ENV | {"no_proxy": "127.0.0.1"}).returncode == 0

    with ExitStack() as stack:

        def start(command):
            process = stack.enter_context(subprocess.Popen(["bash", "-c", command], cwd=tmp_path, env=ENV))
            stack.callback(process.terminate)
            return process

        start(f"{serve} --http {address}")
        wait_for(lambda: works(f"curl -sf {address}/healthz"))
        assert works(submit.replace("their-key", north["key"]))
        remote = start(connect.replace("their-key", south["key"]))
        wait_for(lambda: works(f"curl -sf {address}/api/standings | grep south"))
        assert works(f"curl -sf {address}/act -H 'authorization: Bearer {organiser}' -d act=final")
        assert remote.wait(300) == 0
        wait_for(lambda: works(publish))
    with (tmp_path / "cup/final/standings.csv").open() as marks:
        played = {row["name"] for row in csv.DictReader(marks) if row["status"] == "played"}
    assert played == {"north", "south"} and (tmp_path / "public/games.jsonl").exists()
