"""How a server is to run, and the checks of what its user gave."""

import os
import re
import ssl
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path


class BadSetting(ValueError):
    """The server cannot start as asked. The message names the setting and the cause."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The flags of `cardhall serve`, which says what each means."""

    listen: str
    http: str | None
    metrics: str | None
    workers: int
    tls_cert: Path | None
    tls_key: Path | None
    token: str | None
    cors_origins: tuple[str, ...]
    max_calls: int
    client_timeout: int
    max_connection_age: int | None
    drain: int
    log_level: str
    tables: str | None = field(default=None, repr=False)  # A URL may hold a password.
    table_days: int = 0
    tables_per_minute: int = 0
    max_watchers: int = 0

    def __post_init__(self) -> None:
        for name in "CARDHALL_TOKEN_FILE", "CARDHALL_TLS_CERT", "CARDHALL_TLS_KEY", "CARDHALL_TABLES":
            # The command takes an empty variable for none, which would leave the server open, or bare.
            if os.environ.get(name) == "":
                raise BadSetting(f"{name} is empty; give it a file, or unset it")
        if self.tls_cert or self.tls_key:
            _check_tls(self.tls_cert, self.tls_key)
        if self.http and not all(map(find_spec, ("connectrpc", "starlette", "uvicorn"))):
            raise BadSetting("--http needs the web extra: pip install 'cardhall[web]'")
        for origin in self.cors_origins:
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*A-Z]+", origin):
                raise BadSetting(
                    f"--cors-origin {origin!r}: write it like https://example.com, in lower case with no path"
                )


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
