"""gRPC-Web, on the HTTP listener, in each of its forms."""

import re
from base64 import b64decode, b64encode

import pytest
from google.protobuf.json_format import MessageToJson, Parse
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from cardhall.v1.service_pb2 import StartGameRequest, StartGameResponse
from tests.server.server import Server

PATH = "/cardhall.v1.EngineService/StartGame"
FORMS = ["grpc-web", "grpc-web+proto", "grpc-web+json", "grpc-web-text", "grpc-web-text+proto"]


def start_game(server, form, request, headers=None):
    """The messages of the response, and its trailers."""
    message = MessageToJson(request).encode() if "json" in form else request.SerializeToString()
    body = b"\0" + len(message).to_bytes(4) + message
    headers = {"content-type": f"application/{form}", **(headers or {})}
    status, headers, body = server.fetch(PATH, b64encode(body) if "text" in form else body, headers)
    assert status == 200
    assert headers["content-type"].startswith(f"application/{form}")
    if "text" in form:
        body = b"".join(map(b64decode, re.findall(b"[^=]+=*", body)))
    messages = []
    while body[0] == 0:
        end = 5 + int.from_bytes(body[1:5])
        messages.append(body[5:end])
        body = body[end:]
    assert body[0] == 0x80
    return messages, dict(line.split(": ", 1) for line in body[5:].decode().splitlines())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.quick
def test_a_call_gives_what_it_does_by_grpc(server, form):
    # Long enough to arrive in several pieces.
    deal = {"rest": [f"{' ' * 200}{rank}H" for rank in "789"]}
    request = StartGameRequest(game="sipa", seed="1", deals=[deal] * 1000)
    (message,), trailers = start_game(server, form, request)
    response = (
        Parse(message, StartGameResponse()) if "json" in form else StartGameResponse.FromString(message)
    )
    assert (response, trailers["grpc-status"]) == (server.stub.StartGame(request), "0")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.quick
def test_a_refusal_has_its_status_and_reason(server, form):
    messages, trailers = start_game(server, form, StartGameRequest(game="snap"))
    info = ErrorInfo()
    Status.FromString(b64decode(trailers["grpc-status-details-bin"] + "==")).details[0].Unpack(info)
    assert (messages, trailers["grpc-status"], info.reason) == ([], "3", "UNKNOWN_GAME")


@pytest.mark.quick
def test_text_that_is_not_base64(server):
    body = server.fetch(PATH, b"{}", {"content-type": "application/grpc-web-text"})[2]
    assert b"grpc-status: 3\r\n" in b64decode(body)


def test_a_page_on_another_site_may_call_with_the_token(web_extra):
    with Server(
        "--http", ":0", "--cors-origin", "https://a.example", env={"CARDHALL_TOKEN": "sesame"}
    ) as server:
        asks = {
            "origin": "https://a.example",
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization,grpc-timeout,x-grpc-web,x-user-agent",
        }
        assert server.fetch(PATH, None, asks, method="OPTIONS")[0] == 200
        for token, status in ("sesame", "0"), ("wrong", "16"):
            bearer = {"authorization": f"Bearer {token}"}
            assert (
                start_game(server, "grpc-web", StartGameRequest(game="sipa"), bearer)[1]["grpc-status"]
                == status
            )
