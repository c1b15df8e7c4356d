"""TableService over HTTP, by the Connect protocol. Every call is safe to repeat, so a failed one is."""

import ssl
from collections.abc import Iterator
from math import inf
from time import monotonic
from typing import Any

import httpx
import msgspec
from google.protobuf.message import DecodeError, Message

from cardhall.engine.errors import quote
from cardhall.v1 import tables_pb2 as pb
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.process.processes import HALT, Halted
from cardhall_tournament.text import say

_HEARTBEAT_SECONDS = 5
_SILENT_SECONDS = 3 * _HEARTBEAT_SECONDS
_FIRST_PATIENCE_SECONDS = 3  # An address that has never answered is more likely mistyped than restarting.
_PASSING_REASONS = ("BUSY", "RATE_LIMITED", "TOO_MANY_WATCHERS", "STORE_UNAVAILABLE", "SHUTTING_DOWN")


class Refused(Refusal):
    """The server's own no."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class _Unavailable(Exception):
    """It may well work later."""


class _Error(msgspec.Struct):
    message: str = ""


class _StreamEnd(msgspec.Struct):
    error: _Error = msgspec.field(default_factory=_Error)
    metadata: dict[str, list[str]] = {}


class TableClient:
    def __init__(self, url: str, *, is_own: bool = False) -> None:
        """Our own server is reached without the environment's proxy, and is lost only when we stop."""
        self._url, self._is_own = url, is_own
        self._give_up_at = monotonic() + _FIRST_PATIENCE_SECONDS
        self._failures = 0
        try:
            self._http = httpx.Client(
                base_url=f"{url}cardhall.v1.TableService/",
                verify=not is_own and ssl.create_default_context(),  # The system's authorities.
                timeout=_SILENT_SECONDS,
                trust_env=not is_own,
            )
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise Refusal(f"cannot use {url}, or the proxy that the environment names: {error}") from None

    def close(self) -> None:
        self._http.close()

    def call(self, name: str, /, **fields: Any) -> Any:
        body = getattr(pb, f"{name}Request")(**fields).SerializeToString()
        while True:
            try:
                response = self._http.post(name, content=body, headers={"content-type": "application/proto"})
                self._check(response, "application/proto")
                return self._read(getattr(pb, f"{name}Response")(), response.content)
            except (httpx.RequestError, _Unavailable) as error:
                self._pause_after(error)

    def watch(self, key: str) -> Iterator[pb.WatchResponse]:
        """Every event since the deal comes once, however often the stream breaks. It never ends."""
        request = pb.WatchRequest(key=key, heartbeat_seconds=_HEARTBEAT_SECONDS)
        while True:
            try:
                for message in self._stream(request):
                    request.after_step = message.observation.view.step
                    yield message
            except (httpx.RequestError, _Unavailable) as error:
                self._pause_after(error)

    def _stream(self, request: pb.WatchRequest) -> Iterator[pb.WatchResponse]:
        """Each message travels behind a byte of flags and four bytes of length."""
        body, media_type = request.SerializeToString(), "application/connect+proto"
        content, unread = len(body).to_bytes(5) + body, b""
        with self._http.stream(
            "POST", "Watch", content=content, headers={"content-type": media_type}
        ) as sent:
            self._check(sent, media_type)
            for chunk in sent.iter_bytes():
                unread += chunk
                while len(unread) >= (end := 5 + int.from_bytes(unread[1:5])):
                    flags, message, unread = unread[0], unread[5:end], unread[end:]
                    if flags:
                        ending = _decoded(_StreamEnd, message)
                        raise _refusal("".join(ending.metadata.get("cardhall-reason", ())), ending.error)
                    yield self._read(pb.WatchResponse(), message)
        raise _Unavailable("the stream was cut off")

    def _check(self, response: httpx.Response, media_type: str) -> None:
        """A redirect is not followed, since the key would go along."""
        status = f"it answers {response.status_code} {response.reason_phrase}"
        if response.is_success and response.headers.get("content-type") == media_type:
            return
        if reason := response.headers.get("cardhall-reason"):
            raise _refusal(reason, _decoded(_Error, response.read()))
        if response.status_code == 429 or response.is_server_error:
            raise _Unavailable(status)
        if response.next_request:
            status += f", and redirects to {str(response.next_request.url).partition('cardhall.v1')[0]}"
        raise Refusal(f"{self._url} is not a Cardhall server with tables: {status}")

    def _read(self, message: Message, body: bytes) -> Any:
        try:
            message.ParseFromString(body)
        except DecodeError:
            raise Failure(f"{self._url} sent what is no answer of TableService") from None
        if self._failures and self._give_up_at == inf:
            say("the table is back")
        self._give_up_at, self._failures = inf, 0
        return message

    def _pause_after(self, error: Exception) -> None:
        cause = quote(str(error) or type(error).__name__, 200)
        if monotonic() > self._give_up_at:
            raise Failure(f"cannot reach {self._url}: {cause}") from None
        if not (self._failures or self._is_own) and self._give_up_at == inf:
            say(f"the table is out of reach ({cause}); trying again until it is back")
        self._failures += 1
        if HALT.wait(min(0.1 * self._failures, 2)):
            raise Halted


def _decoded(kind: Any, body: bytes) -> Any:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError:
        return kind()


def _refusal(reason: str, error: _Error) -> Exception:
    is_passing = not reason or reason in _PASSING_REASONS
    return _Unavailable(error.message or "the stream ended") if is_passing else Refused(reason, error.message)
