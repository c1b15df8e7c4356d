"""An entrant's calls to a contest, for `cardhall submit` and `connect`."""

import gzip
import io
import os
import ssl
import tarfile
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import msgspec

from cardhall_tournament.config.bot_file import bot_folder, is_clutter, read_bot_file
from cardhall_tournament.config.entrants import COMMIT_PREFIX
from cardhall_tournament.config.league import STORE_FILE
from cardhall_tournament.config.reading import at
from cardhall_tournament.errors import Refusal
from cardhall_tournament.versions.commits import write_commit

_PATIENCE_SECONDS = 60  # For a server that is being restarted.
_PASSING = (429, 502, 503, 504)  # From a proxy, these are worth another try.
_BUILT_BY_TOOLS = ("CACHEDIR.TAG", "pyvenv.cfg")


class Refused(Exception):
    """The contest would not do it."""

    def __init__(self, problem: str, may_pass: bool = False) -> None:
        super().__init__(problem)
        self.may_pass = may_pass


class Unreachable(Refusal):
    pass


def packed(source: str) -> bytes:
    """An archive as it is, or else a folder or a commit as a tar file."""
    buffer = io.BytesIO()
    if os.path.isdir(source):
        if bot_folder(Path(source)) is None:
            read_bot_file(Path(source), source)  # Says what is wrong, before a wrong folder is sent.
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            tar.add(source, ".", filter=partial(_unless_left_behind, source))
    elif source.startswith(COMMIT_PREFIX) and not os.path.exists(source):
        with tempfile.TemporaryFile() as file:
            write_commit(source, ".", file)
            return gzip.compress(file.read())
    else:
        with at(source):
            return Path(source).read_bytes()
    return buffer.getvalue()


def _unless_left_behind(source: str, info: tarfile.TarInfo) -> tarfile.TarInfo | None:
    path = Path(source, info.name)
    is_made = (
        info.isdir()
        and info.name != "."
        and any((path / mark).exists() for mark in (*_BUILT_BY_TOOLS, STORE_FILE))
    )
    return None if is_made or (info.name != "." and is_clutter(path.name)) else info


class Client:
    """Calls a contest with an entrant's key. Their own link will do for its address."""

    def __init__(self, url: str, key: str, say: Callable[[str], None]) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise Refusal("--to: give the contest's address, beginning with https:// or http://")
        self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/me')}"
        self.headers, self._say = {"authorization": f"Bearer {key}"}, say
        # It trusts the system's authorities, which may include a university's own.
        self.tls = ssl.create_default_context()
        try:
            self._http = httpx.Client(headers=self.headers, verify=self.tls, timeout=300)
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise Refusal(f"cannot use the proxy that the environment names: {error}") from None

    def call(self, path: str, body: bytes | None = None) -> httpx.Response:
        """Raises Refused for the contest's no, and Unreachable for what may pass."""
        send = partial(self._http.request, "GET" if body is None else "POST", self.url + path, content=body)
        try:
            return _checked(_patiently(send, self._say), path)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unreachable(f"cannot reach a contest at {self.url}: {error}") from None

    def read(self, path: str, field: str, body: bytes | None = None) -> dict[str, Any]:
        fields = _fields(response := self.call(path, body))
        if field not in fields:
            raise _no_contest(response)
        return fields

    def submit(self, upload: bytes, query: str = "") -> dict[str, Any]:
        """Gives the upload, as the contest describes it once it has been checked."""
        id, status, last_heard = self.read(f"/api/uploads{query}", "id", upload)["id"], "", time.monotonic()
        while time.monotonic() < last_heard + _PATIENCE_SECONDS:
            with suppress(Unreachable, Refused):
                described, last_heard = self.read(f"/api/uploads/{id}", "status"), time.monotonic()
                if described["status"] in ("accepted", "failed"):
                    return described
                if described["status"] != status:
                    status = described["status"]
                    self._say("the entry is " + ("being checked" if status == "checking" else status))
            time.sleep(0.5)
        raise Refusal("the upload arrived, but the contest has stopped answering; see your page later")


def _patiently(send: Callable[[], httpx.Response], say: Callable[[str], None]) -> httpx.Response:
    """Sends again while it is a proxy that turns us away, and not the contest."""
    pause, deadline = 0.5, time.monotonic() + _PATIENCE_SECONDS
    while (response := send()).status_code in _PASSING and "problem" not in _fields(response):
        asked = response.headers.get("retry-after", "")
        pause = max(2 * pause, float(asked) if asked.isdecimal() else 0)
        if time.monotonic() + pause > deadline:
            break
        say(f"a proxy in front of the contest answers {response.status_code}; trying again in {pause:.0f} s")
        time.sleep(pause)
    return response


def _fields(response: httpx.Response) -> dict[str, Any]:
    try:
        return msgspec.json.decode(response.content, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}


def _checked(response: httpx.Response, path: str) -> httpx.Response:
    """A redirect is not followed, since the key would go along."""
    fields, code = _fields(response), response.status_code
    if response.is_success:
        return response
    if response.next_request:
        moved = str(response.next_request.url).partition(path)[0]
        raise Refusal(f"{response.url} redirects to {moved}; if the contest is there, give that to --to")
    if "problem" in fields and code in (401, 404, 405):
        raise Refusal(f"{response.url}: {fields['problem']}")
    if "problem" in fields:
        raise Refused(fields["problem"], may_pass=response.is_server_error)
    if code == 413:
        raise Refused("it is too large for a proxy in front of the contest. Ask the organiser to allow more")
    if code in _PASSING or response.is_server_error:
        raise Refused(
            f"the contest, or a proxy in front of it, answers {code} {response.reason_phrase}", may_pass=True
        )
    raise _no_contest(response)


def _no_contest(response: httpx.Response) -> Refusal:
    answer = f"{response.status_code} {response.reason_phrase}"
    return Refusal(f"{response.url} is not a contest's address: it answers {answer}")
