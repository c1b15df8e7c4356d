"""The one HTTP server, in this process and on a clock that the tests put forward."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from cardhall.server.listeners.addresses import client_address
from cardhall.server.listeners.http_server import HttpServer
from cardhall.server.listeners.sockets import allow_many_connections, listen
from cardhall.server.settings import BadSetting, HttpSettings

pytestmark = pytest.mark.quick

GET = b"GET / HTTP/1.1\r\nhost: a\r\n\r\n"
UPLOAD = b"POST / HTTP/1.1\r\nhost: a\r\ncontent-length: 2\r\n\r\n."


class Loop(asyncio.SelectorEventLoop):
    skipped = 0

    def time(self):
        return super().time() + self.skipped


def run(test):
    with asyncio.Runner(loop_factory=Loop) as runner:
        runner.run(test())


async def pass_time(seconds):
    await asyncio.sleep(0.05)  # What has been sent arrives first.
    asyncio.get_running_loop().skipped += seconds
    await asyncio.sleep(0.05)


async def answer(scope, receive, send):
    if scope["path"] == "/slow":
        await asyncio.sleep(1000)
    while scope["method"] == "POST" and (await receive()).get("more_body"):
        pass
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"0")]})
    await send({"type": "http.response.body"})


@asynccontextmanager
async def serving(app=answer, **settings):
    """Gives a function that opens a connection and sends on it."""
    allow_many_connections()
    listening, writers = listen("--http", ":0"), []
    server = HttpServer(app, listening, HttpSettings(**settings))
    server.start()

    async def connect(sending, source="127.0.0.1"):
        reader, writer = await asyncio.open_connection(*listening.getsockname(), local_addr=(source, 0))
        writers.append(writer)
        writer.write(sending)
        return reader, writer

    try:
        yield connect
    finally:
        for writer in writers:
            writer.close()
        await server.stop(grace=0)


async def status(reader):
    """That of the next response, or None if the connection is closed."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        async with asyncio.timeout(30):
            return int((await reader.readuntil(b"\r\n\r\n")).split()[1])


def test_an_idle_connection_outlasts_a_balancers_but_not_for_ever():
    async def test():
        async with serving() as connect:
            reader, writer = await connect(GET)
            for seconds in 61, 601:
                assert await status(reader) == 200
                await pass_time(seconds)
                writer.write(GET)
            assert await status(reader) == 200
            await pass_time(700)
            assert await status(reader) is None

    run(test)


@pytest.mark.parametrize("half", [GET[:10], UPLOAD])
def test_a_later_request_has_no_more_time_than_the_first(half):
    async def test():
        async with serving() as connect:
            reader, writer = await connect(GET)
            assert await status(reader) == 200
            writer.write(half)
            await pass_time(16)
            assert await status(reader) is None

    run(test)


def test_the_time_that_an_answer_takes_is_not_the_clients():
    async def test():
        async with serving() as connect:
            reader, _ = await connect(GET + GET.replace(b" / ", b" /slow "))
            assert await status(reader) == 200
            await pass_time(900)
            await pass_time(101)
            assert await status(reader) == 200

    run(test)


def test_connections_that_are_being_answered_have_a_cap():
    async def test():
        taken, cap = asyncio.Queue(), HttpSettings(max_calls=1).max_connections

        async def never_answer(scope, receive, send):
            taken.put_nowait(None)
            await asyncio.sleep(1000)

        async with serving(never_answer, max_calls=1) as connect:
            for _ in range(cap - 1):
                await connect(GET)
                await taken.get()
            reader, _ = await connect(GET)
            assert (await status(reader), taken.empty()) == (503, True)

    run(test)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_a_flood_of_connections_ends_only_its_own():
    async def test():
        async with serving(max_calls=1) as connect:
            reader, uploading = await connect(UPLOAD, "127.0.0.2")
            flood = [await connect(b"") for _ in range(600)]
            assert await status(flood[0][0]) is None
            uploading.write(b".")
            assert await status(reader) == 200

    run(test)


@pytest.mark.parametrize(("proxies", "seen"), [((), "192.0.2.7"), (("10.0.0.0/8",), "127.0.0.1")])
def test_an_application_is_given_the_address_that_a_trusted_proxy_names(proxies, seen):
    async def test():
        clients = []

        async def note(scope, receive, send):
            clients.append(scope["client"][0])
            await answer(scope, receive, send)

        async with serving(note, trusted_proxies=proxies) as connect:
            hops = b"x-forwarded-for: 192.0.2.6\r\nX-Forwarded-For: 192.0.2.7\r\nhost"
            reader, _ = await connect(GET.replace(b"host", hops))
            assert (await status(reader), clients) == (200, [seen])

    run(test)


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "192.0.2.2", "192.0.2.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1:80", "192.0.2.9, 192.0.2.2:4711, 10.0.0.2", "192.0.2.2"),
        ("::ffff:10.0.0.1", "2001:db8::1:2", "2001:db8::/64"),
        ("[::1]:80", "[2001:db8:0:1::2]:80", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "192.0.2.2", "fe80::/64"),
        ("10.0.0.1", "192.0.2.9, unknown", "10.0.0.1"),
        ("10.0.0.1", "[\xff", "10.0.0.1"),
    ],
)
def test_a_client_cannot_choose_its_address(peer, forwarded_for, client):
    proxies = HttpSettings(trusted_proxies=("10.0.0.0/8, ::1",)).proxies
    assert client_address(peer, forwarded_for, proxies) == client


def test_a_proxy_that_is_no_address_is_refused():
    with pytest.raises(BadSetting, match="--trusted-proxy"):
        HttpSettings(trusted_proxies=("proxy.example",))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_in_the_middle_of_a_request_stops_a_server_that_runs_by_itself(name):
    code = f"""if True:
        import signal, socket
        from cardhall.server.listeners.http_server import HttpServer
        from cardhall.server.listeners.sockets import listen
        from cardhall.server.settings import HttpSettings
        signal.signal(signal.{name}, signal.default_int_handler)  # As the command does.
        async def app(scope, receive, send):
            signal.raise_signal(signal.{name})
            await send(dict(type="http.response.start", status=200))
            await send(dict(type="http.response.body"))
        listening = listen("--http", ":0")
        (client := socket.create_connection(listening.getsockname())).sendall({GET})
        HttpServer(app, listening, HttpSettings()).run()
        print(client.recv(12).decode())
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout, done.stderr) == (0, "HTTP/1.1 200\n", "")


def test_metrics_need_no_web_extra():
    code = """if True:
        import sys
        from http.client import HTTPConnection
        sys.modules.update(starlette=None, connectrpc=None)
        from prometheus_client import Gauge
        from cardhall.server.listeners.metrics_listener import serve_metrics
        from cardhall.server.listeners.sockets import listen
        serve_metrics(listening := listen("--metrics", ":0"), Gauge("one", ""), Gauge("two", ""))
        (client := HTTPConnection(*listening.getsockname())).request("GET", "/metrics")
        print(client.getresponse().read().decode())
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert ({"one 0.0", "two 0.0"} <= set(done.stdout.splitlines()), done.stderr) == (True, "")
