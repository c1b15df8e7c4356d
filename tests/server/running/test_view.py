"""Who may read the pages of `cardhall view`."""

import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.support import CARDHALL, ENV, cardhall

pytestmark = pytest.mark.usefixtures("web_extra")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    cardhall("match", "sipa", "house:simple", "house:random", "--deals", 1, "--jobs", 1, "--out", folder)
    return folder


@contextmanager
def viewing(*words):
    """A client at the link that the command prints."""
    words = [CARDHALL, "view", *words, "--http", "0.0.0.0:0"]
    with subprocess.Popen(words, env=ENV, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().split()[-1].replace("0.0.0.0", "127.0.0.1")
            with httpx.Client(base_url=link, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(30)
            server.kill()
    assert server.returncode == 0


def test_beyond_loopback_private_pages_need_the_secret_link(run):
    with viewing(run) as client:
        page, secret = client.get(""), client.base_url.path
        assert (page.status_code, page.headers["referrer-policy"]) == (200, "no-referrer")
        assert len(secret) > 32
        assert "problem" in client.get("no-such-question").json()
        for path in "/", "/games", "/é", secret[:-2] + "/", secret[:-1] + "0/":
            refused = client.get(client.base_url.join(path))
            assert (refused.status_code, secret in refused.text) == (403, False)


def test_public_pages_need_none(run):
    with viewing(run, "--public") as client:
        assert (client.base_url.path, client.get("").status_code) == ("/", 200)
