"""TableService by each protocol, with the same results, so that one test covers them all."""

import json
from base64 import b64decode, b64encode
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

import grpc
from google.protobuf.json_format import MessageToJson, Parse
from google.rpc import code_pb2
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status

from cardhall.v1 import tables_pb2 as pb
from cardhall.v1.tables_pb2_grpc import TableServiceStub
from tests.server.calling import Refused, refusal

PATH = "/cardhall.v1.TableService/"
PATIENCE = 30
TOKEN = "a-token-for-making-tables"


def _request(call, fields):
    return getattr(pb, f"{call}Request")(**fields)


def _refused(status):
    info = ErrorInfo()
    for detail in status.details:
        detail.Unpack(info)
    return Refused(code_pb2.Code.Name(status.code), info.reason, status.message, dict(info.metadata))


class Client:
    def __init__(self, server, token=None):
        self.server = server
        self.headers = {"authorization": f"Bearer {token}"} if token else {}

    @contextmanager
    def watch(self, key, **fields):
        """The stream's messages. The call is made when the first is asked for."""
        with closing(self._stream("Watch", _request("Watch", {"key": key, **fields}))) as messages:
            yield messages

    def __call__(self, call, **fields):
        return self._unary(call, _request(call, fields))

    def reason(self, call, **fields):
        return refusal(self, call, **fields).reason

    def sit(self, game, *bots, **fields):
        """A new table, with a person wherever `bots` has "", and its keys by seat."""
        made = self("CreateTable", game=game, seats=[{"bot": bot} for bot in bots], **fields)
        return made, [each and self("JoinTable", invitation=each).key for each in made.invitations]

    def view(self, key):
        return self("GetTable", key=key).observation.view

    def move(self, key):
        """Makes the seat's first legal move, if it has one, and gives the request."""
        seen = self("GetTable", key=key).observation
        if not seen.legal:
            return None
        self("Move", **(request := {"key": key, "step": seen.view.step, "move": seen.legal[0]}))
        return request


class Grpc(Client):
    def _start(self, call, request):
        send = getattr(TableServiceStub(self.server.channel), call)
        return send(request, timeout=PATIENCE, metadata=list(self.headers.items()))

    def _unary(self, call, request):
        with self._refusals():
            return self._start(call, request)

    def _stream(self, call, request):
        stream = self._start(call, request)
        try:
            with self._refusals():
                yield from stream
        finally:
            stream.cancel()

    @contextmanager
    def _refusals(self):
        try:
            yield
        except grpc.RpcError as error:
            status = rpc_status.from_call(error)
            raise _refused(status or Status(code=error.code().value[0], message=error.details())) from None


class _Http(Client):
    def __init__(self, server, token=None, *, url=None, tls=None):
        """`url` is that of a proxy in front of the server."""
        super().__init__(server, token)
        self._url, self._tls = urlsplit(url or f"http://{server.addresses['http']}"), tls

    def _connect(self):
        if self._url.scheme == "https":
            return HTTPSConnection(self._url.netloc, timeout=PATIENCE, context=self._tls)
        return HTTPConnection(self._url.netloc, timeout=PATIENCE)

    @contextmanager
    def _post(self, call, media_type, body):
        with closing(self._connect()) as connection:
            headers = {"content-type": media_type, **self.headers}
            connection.request("POST", self._url.path + PATH + call, body, headers)
            with connection.getresponse() as response:
                yield response


def _frame(message):
    return b"\0" + len(message).to_bytes(4) + message


def _frames(read):
    while head := read(5):
        yield head[0], read(int.from_bytes(head[1:]))
    raise ConnectionError("the stream was cut off")


class Connect(_Http):
    def _unary(self, call, request):
        with self._post(call, "application/json", MessageToJson(request).encode()) as response:
            body = response.read()
        if response.status != 200:
            raise self._refused(json.loads(body), response.headers["cardhall-reason"])
        return Parse(body, getattr(pb, f"{call}Response")())

    def _stream(self, call, request):
        body = _frame(MessageToJson(request).encode())
        with self._post(call, "application/connect+json", body) as response:
            for flags, message in _frames(response.read):
                if flags:
                    if error := (end := json.loads(message)).get("error"):
                        raise self._refused(error, *end["metadata"]["cardhall-reason"])
                    return
                yield Parse(message, getattr(pb, f"{call}Response")())

    def _refused(self, error, reason):
        details = error.get("details", ())
        info = ErrorInfo.FromString(b64decode(details[0]["value"] + "==") if details else b"")
        assert info.reason == (reason or "")
        return Refused(error["code"].upper(), info.reason, error["message"], dict(info.metadata))


class GrpcWeb(_Http):
    media_type = "application/grpc-web+proto"

    def _unary(self, call, request):
        (response,) = self._stream(call, request)
        return response

    def _stream(self, call, request):
        with self._post(call, self.media_type, self._encode(_frame(request.SerializeToString()))) as response:
            for flags, message in _frames(self._reader(response)):
                if flags:
                    trailers = dict(line.split(": ", 1) for line in message.decode().splitlines())
                    if trailers["grpc-status"] != "0":
                        raise _refused(
                            Status.FromString(b64decode(trailers["grpc-status-details-bin"] + "=="))
                        )
                    return
                yield getattr(pb, f"{call}Response").FromString(message)

    def _encode(self, body):
        return body

    def _reader(self, response):
        return response.read


class GrpcWebText(GrpcWeb):
    media_type = "application/grpc-web-text"

    def _encode(self, body):
        return b64encode(body)

    def _reader(self, response):
        decoded = bytearray()

        def read(count):
            while len(decoded) < count and (text := response.read(4)):
                decoded.extend(b64decode(text))
            taken, decoded[:count] = bytes(decoded[:count]), b""
            return taken

        return read


def until(messages, condition):
    """The stream's messages, up to the first that meets the condition."""
    taken = []
    for message in messages:
        taken.append(message)
        if condition(message):
            return taken
    raise AssertionError("the stream ended first")


def until_step(messages, step):
    return until(messages, lambda message: message.observation.view.step >= step)


def events(messages):
    return [event for message in messages for event in message.observation.events]
