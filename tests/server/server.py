"""A real `cardhall serve`, for tests and benchmarks."""

import json
import os
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from tempfile import TemporaryFile

import psutil
from prometheus_client.parser import text_string_to_metric_families

from cardhall.server.client import open_channel
from cardhall.v1.service_pb2_grpc import EngineServiceStub
from tests.support import CARDHALL, ENV, need, wait_for


def make_certificate(folder):
    """The flags that serve with a new certificate, `cert.pem`, and a client's context that trusts it."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [need("openssl"), *make.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    return ("--tls-cert", cert, "--tls-key", key), ssl.create_default_context(cafile=cert)


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


class Server:
    def __init__(self, *flags, env=None, prelude=None, cwd=None):
        """`prelude` is Python that runs first in the server's own process."""
        main = f"{prelude}\nfrom cardhall_tournament.cli import main; main()"
        command = [sys.executable, "-c", main] if prelude else [CARDHALL]
        self._log = TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, "serve", *map(str, flags)],
            env={**ENV, "CARDHALL_LISTEN": "127.0.0.1:0", **(env or {})},
            stderr=self._log,
            cwd=cwd,
        )
        try:
            self.addresses = wait_for(lambda: self.logged("listening") or self.process.poll() is not None)[0]
        except Exception as error:
            self.process.kill()
            raise AssertionError(f"the server did not start: {self.log}") from error
        self.address = self.addresses["grpc"]
        self.channel = open_channel(self.address)
        self.stub = EngineServiceStub(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()
        self.process.terminate()
        self.process.wait(60)
        self._log.close()

    @property
    def log(self):
        return os.pread(self._log.fileno(), os.fstat(self._log.fileno()).st_size, 0).decode()

    def logged(self, event):
        lines = [json.loads(line) for line in self.log.split("\n")[:-1]]
        return [line for line in lines if line["event"] == event]

    def workers(self):
        """Their process ids, oldest first, the dead included."""
        return [line["pid"] for line in self.logged("worker started")]

    def fetch(self, path, body=None, headers=None, *, method=None, listener="http", tls=None):
        """The status, headers and body of the answer."""
        url = f"{'https' if tls else 'http'}://{self.addresses[listener]}{path}"
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )
        try:
            answer = opener.open(urllib.request.Request(url, body, headers or {}, method=method), timeout=60)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            return answer.status, answer.headers, answer.read()

    def post(self, call, request, headers=None, tls=None):
        body = request if isinstance(request, bytes) else json.dumps(request).encode()
        headers = {"content-type": "application/json", **(headers or {})}
        status, headers, body = self.fetch(f"/cardhall.v1.EngineService/{call}", body, headers, tls=tls)
        return status, headers, json.loads(body)

    def metric(self, name, **labels):
        text = self.fetch("/metrics", listener="metrics")[2].decode()
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return sum(sample.value for sample in samples if sample.name == name and sample.labels == labels)
