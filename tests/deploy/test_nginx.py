"""Tables and a contest behind a real nginx: with the file that deploy/ gives, and with none."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from random import Random
from types import SimpleNamespace

import httpx
import pytest

from tests.contest.hosting import Hosted, archive
from tests.contest.remote import connected
from tests.runner.support import trouble
from tests.server.server import Server, make_certificate
from tests.support import ROOT, cardhall, free_address, lacking, need_module, wait_for
from tests.tables.clients import Connect, GrpcWeb

GIVEN = (ROOT / "deploy/nginx/cardhall.conf").read_text()
# A site that knows nothing of Cardhall.
BARE = """
server {
    listen BARE;
    location /cards/ { proxy_pass http://127.0.0.1:8081/; }
    location /cup/ { proxy_pass http://127.0.0.1:8080/; }
    location /busy/ { proxy_pass http://127.0.0.1:8080/; root .; if (-f $document_root/busy) { return 429; } }
    location /closed/ { add_header retry-after 3600 always; return 429; }
}
"""
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log access.log;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    include site.conf;
}
"""


@contextmanager
def nginx(folder, site, address):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    program = shutil.which("nginx", path=path) or lacking("nginx is not installed")
    (folder / "nginx.conf").write_text(MAIN)
    (folder / "site.conf").write_text(site)

    def listens():
        assert process.poll() is None, (folder / "error.log").read_text()
        with suppress(OSError), socket.create_connection(address.split(":")):
            return True

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_for(listens)
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    need_module("connectrpc")
    folder = tmp_path_factory.mktemp("nginx")
    (_, cert, _, key), trust = make_certificate(folder)
    secure, plain, bare = free_address(), free_address(), free_address()
    flags = "--jobs", 1, "--no-sandbox", "--url", f"https://{secure}/cup"
    own = 'open = true\njoin_code = "sesame"\nupload_mb = 3\nremote = true'
    with (
        Server("--http", ":0", "--tables", folder / "tables.db", "--tables-per-minute", 40) as tables,
        Hosted(folder / "cup", flags=flags, own=own) as contest,
    ):
        assert contest.act("pause") == 200  # The ladder would only use the processor.
        swaps = {
            "127.0.0.1:8080": contest.address,
            "127.0.0.1:8081": tables.addresses["http"],
            "listen 80": f"listen {plain}",
            "listen 443": f"listen {secure}",
            "listen BARE": f"listen {bare}",
            "https://cup.example.com": f"https://{secure}",
            "/etc/letsencrypt/live/cup.example.com/fullchain.pem": str(cert),
            "/etc/letsencrypt/live/cup.example.com/privkey.pem": str(key),
        }
        with nginx(folder, re.sub("|".join(swaps), lambda found: swaps[found[0]], GIVEN + BARE), secure):
            urls = {"given": f"https://{secure}", "plain": f"http://{plain}", "bare": f"http://{bare}"}
            yield SimpleNamespace(folder=folder, cert=cert, trust=trust, contest=contest, urls=urls)


def browser(site, source="127.0.0.1"):
    transport = httpx.HTTPTransport(verify=site.trust, local_address=source)
    return httpx.Client(base_url=site.urls["given"], transport=transport, timeout=60)


def submit(site, to, content, code=0):
    (file := site.folder / "bot.zip").write_bytes(content)
    env = {"CARDHALL_KEY": site.contest.keys()["ana"], "SSL_CERT_FILE": str(site.cert)}
    done = cardhall("submit", file, "--to", to, env=env, code=code)
    return done.stdout + done.stderr


def padded(megabytes):
    """A bot whose zip is that large."""
    content = io.BytesIO(archive())
    with zipfile.ZipFile(content, "a") as zip:
        zip.writestr("weights", Random(1).randbytes(megabytes << 20))
    return content.getvalue()


@pytest.mark.parametrize("protocol", [Connect, GrpcWeb])
@pytest.mark.parametrize("config", ["given", "bare"])
def test_a_table_opens_and_each_move_comes_at_once(site, config, protocol):
    client = protocol(None, url=f"{site.urls[config]}/cards", tls=site.trust)
    _, keys = client.sit("sipa", "", "")
    with client.watch(keys[1]) as messages:
        assert next(messages).observation.view.step == 0
        client.move(keys[0])
        assert next(messages).observation.view.step == 1


def test_a_contests_pages_keep_to_its_path(site):
    link = site.contest.keys("link")["ben"]
    address, _, key = link.partition("#")
    with browser(site) as client:
        assert client.post("/cup/session", headers={"authorization": f"Bearer {key}"}).status_code == 200
        assert [(each.path, each.secure) for each in client.cookies.jar] == [("/cup/", True)]
        for start in address, "/cup", "/cup/guide/":
            page = client.get(start, follow_redirects=True)
            assert page.status_code == 200
            targets = [
                page.url.join(each) for each in re.findall(r'(?:href|action)="(?!data:)(.+?)"', page.text)
            ]
            ours = [each for each in targets if each.netloc == page.url.netloc]
            assert ours and all(each.path.startswith("/cup/") for each in ours)


def test_an_upload_passes_and_only_the_contest_limits_its_size(site):
    submit(site, f"{site.urls['given']}/cup", padded(2))
    assert "3 MiB" in submit(site, f"{site.urls['given']}/cup", padded(8), code=1)


def test_a_remote_bot_connects_through_the_given_file_and_is_told_what_a_bare_one_lacks(site):
    key, said = site.contest.keys()["ben"], site.folder / "said"
    refused = cardhall(
        "connect", trouble(), "--to", f"{site.urls['bare']}/cup", env={"CARDHALL_KEY": key}, code=2
    )
    assert "Upgrade" in refused.stderr
    with connected(trouble(), f"{site.urls['given']}/cup", key, said, env={"SSL_CERT_FILE": str(site.cert)}):
        wait_for(lambda: "<b>connected" in site.contest.get("/me", key))


def test_submit_names_what_a_proxy_has_against_it(site):
    assert f"{site.urls['given']}/cup;" in submit(site, f"{site.urls['plain']}/cup", archive(), code=2)
    assert "too large for a proxy" in submit(site, f"{site.urls['bare']}/cup", padded(2), code=1)
    assert re.search("proxy .* 429", submit(site, f"{site.urls['bare']}/closed", archive(), code=1))
    assert "404" in submit(site, f"{site.urls['given']}/cards", archive(), code=2)


def test_submit_names_a_proxy_of_the_entrants_own_that_it_cannot_use(site, monkeypatch):
    monkeypatch.setenv("all_proxy", f"gopher://{free_address()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert "gopher" in submit(site, f"{site.urls['given']}/cup", archive(), code=2)


def test_submit_tries_again_after_a_proxys_429(site):
    (busy := site.folder / "busy").touch()

    def relent():
        wait_for(lambda: '/busy/api/uploads HTTP/1.1" 429' in (site.folder / "access.log").read_text())
        busy.unlink()

    with ThreadPoolExecutor() as threads:
        relenting = threads.submit(relent)
        submit(site, f"{site.urls['bare']}/busy", archive())
        relenting.result()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
@pytest.mark.parametrize(
    ("path", "request_", "allowed", "status"),
    [
        ("/cup/register", {"data": {"name": "cy", "code": "wrong"}}, 60, 403),
        (
            "/cards/cardhall.v1.TableService/CreateTable",
            {"json": {"game": "sipa", "seats": [{}, {}]}},
            10,
            200,
        ),
    ],
)
def test_limits_go_by_each_clients_own_address(site, path, request_, allowed, status):
    with browser(site, "127.0.0.2") as greedy, browser(site, "127.0.0.3") as other:
        forged = ({"x-forwarded-for": f"192.0.2.{n}"} for n in range(allowed + 1))
        answers = [greedy.post(path, headers=headers, **request_).status_code for headers in forged]
        assert answers == [status] * allowed + [429]
        assert other.post(path, **request_).status_code == status
