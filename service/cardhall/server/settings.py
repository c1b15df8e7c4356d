"""How a server is to run, and the checks of what its user gave."""

import os
import re
import ssl
from dataclasses import dataclass, field
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any

from cardhall.server.limits import MAX_WAITING_CONNECTIONS

Network = IPv4Network | IPv6Network

CLIENT_TIMEOUT = 15
_SPARE_CONNECTIONS = 500  # For health checks, pages, and calls that are being refused.


class BadSetting(ValueError):
    """The server cannot start as asked. The message names the setting and the cause."""


@dataclass(frozen=True, kw_only=True)
class HttpSettings:
    """All that an HttpServer needs to know."""

    tls_cert: Path | None = None
    tls_key: Path | None = None
    trusted_proxies: tuple[str, ...] = ()  # Addresses or networks. With none, a proxy on this machine.
    client_timeout: int = CLIENT_TIMEOUT  # To send a whole request, or to read on.
    max_calls: int = 1000
    max_streams: int = 0
    has_websockets: bool = False

    def __post_init__(self) -> None:
        if self.tls_cert or self.tls_key:
            _check_tls(self.tls_cert, self.tls_key)
        _networks(self.trusted_proxies)

    @property
    def proxies(self) -> list[Network]:
        return _networks(self.trusted_proxies or ("127.0.0.1", "::1"))

    @property
    def max_waiting(self) -> int:
        return self.max_calls + MAX_WAITING_CONNECTIONS

    @property
    def max_connections(self) -> int:
        return self.max_waiting + self.max_calls + self.max_streams + _SPARE_CONNECTIONS


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The flags of `cardhall serve`, which says what each means."""

    listen: str
    http: str | None
    metrics: str | None
    clients: HttpSettings  # gRPC is HTTP too, and its listener keeps to the same.
    workers: int
    token: str | None
    cors_origins: tuple[str, ...]
    max_connection_age: int | None
    drain: int
    log_level: str
    tables: str | None = field(default=None, repr=False)  # A URL may hold a password.
    table_days: int = 0
    tables_per_minute: int = 0
    routes: tuple[Any, ...] = ()  # Starlette's, which `cardhall play` adds for its notes and its viewer.

    def __post_init__(self) -> None:
        for name in "CARDHALL_TOKEN_FILE", "CARDHALL_TLS_CERT", "CARDHALL_TLS_KEY", "CARDHALL_TABLES":
            # The command takes an empty variable for none, which would leave the server open, or bare.
            if os.environ.get(name) == "":
                raise BadSetting(f"{name} is empty; give it a file, or unset it")
        if self.http:
            need_web_extra("--http")
        for origin in self.cors_origins:
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*A-Z]+", origin):
                raise BadSetting(
                    f"--cors-origin {origin!r}: write it like https://example.com, in lower case with no path"
                )


def need_web_extra(what: str) -> None:
    if not all(map(find_spec, ("connectrpc", "starlette"))):
        raise BadSetting(f"{what} needs the web extra: pip install 'cardhall[web]'")


def _networks(proxies: tuple[str, ...]) -> list[Network]:
    try:
        return [ip_network(each.strip()) for given in proxies for each in given.split(",")]
    except ValueError as error:
        raise BadSetting(f"--trusted-proxy: {error}; write it like 10.0.0.5 or 10.0.0.0/8") from None


def _check_tls(cert: Path | None, key: Path | None) -> None:
    if not (cert and key):
        raise BadSetting("--tls-cert and --tls-key go together")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
    except OSError as error:
        wrong = "they must be a PEM certificate and its key, with no passphrase"
        cause = wrong if isinstance(error, ssl.SSLError) else error.strerror
        raise BadSetting(f"--tls-cert {cert}, --tls-key {key}: {cause}") from None


def read_token(file: Path | None) -> str | None:
    """The bearer token in the file, or else in CARDHALL_TOKEN. No flag takes it, since `ps` shows flags."""
    try:
        token = file.read_text(errors="replace") if file else os.environ.get("CARDHALL_TOKEN")
    except OSError as error:
        raise BadSetting(f"the token file {file}: {error.strerror}") from None
    # An empty one is refused: a secret that went missing must not leave the server open.
    if token is not None and not re.fullmatch(r"\s*[!-~]{1,1024}\s*", token):
        place = file or "CARDHALL_TOKEN"
        raise BadSetting(f"{place}: a token is 1 to 1,024 printable ASCII characters, with no spaces")
    return token and token.strip()
