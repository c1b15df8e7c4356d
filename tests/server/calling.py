"""Calls by either listener or by `cardhall engine`, with the same results, so that one test covers all."""

import json
from base64 import b64decode
from dataclasses import dataclass

import grpc
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_status import rpc_status

from cardhall.v1 import service_pb2 as pb


@dataclass
class Refused(Exception):
    code: str
    reason: str
    message: str
    metadata: dict


def as_json(message):
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def request_for(call, fields):
    return getattr(pb, f"{call}Request")(**fields)


def by_grpc(channel, call, body=None, **fields):
    send = channel.unary_unary(f"/cardhall.v1.EngineService/{call}")
    try:
        answer = send(body or request_for(call, fields).SerializeToString(), timeout=60)
    except grpc.RpcError as error:
        info = ErrorInfo()
        if status := rpc_status.from_call(error):
            status.details[0].Unpack(info)
        raise Refused(error.code().name, info.reason, error.details(), dict(info.metadata)) from None
    return getattr(pb, f"{call}Response").FromString(answer)


def by_http(server, call, body=None, **fields):
    status, headers, answer = server.post(call, body or as_json(request_for(call, fields)))
    if status == 200:
        response = ParseDict(answer, getattr(pb, f"{call}Response")())
        assert as_json(response) == answer
        return response
    info = ErrorInfo()
    for detail in answer.get("details", ()):
        assert detail["type"] == "google.rpc.ErrorInfo"
        info.ParseFromString(b64decode(detail["value"] + "=="))
    assert headers.get("cardhall-reason", "") == info.reason
    assert headers.get("cardhall-rule") == info.metadata.get("rule")
    assert headers.get("cardhall-move-index") == info.metadata.get("move_index")
    raise Refused(answer["code"].upper(), info.reason, answer["message"], dict(info.metadata))


def exchange(engine, line):
    """Sends one line to a running `cardhall engine`, and gives its answer."""
    engine.stdin.write(line + b"\n")
    engine.stdin.flush()
    return json.loads(engine.stdout.readline())


def by_lines(engine, call, **fields):
    line = {"id": 7, "call": call, "request": as_json(request_for(call, fields))}
    answer = exchange(engine, json.dumps(line).encode())
    if error := answer.get("error"):
        metadata = {name: str(error[name]) for name in ("rule", "move_index") if error.get(name, "") != ""}
        raise Refused(error["code"], error["reason"], error["message"], metadata)
    response = ParseDict(answer["response"], getattr(pb, f"{call}Response")())
    assert answer == {"id": 7, "response": as_json(response)}
    return response


def refusal(call, *arguments, **fields):
    with pytest.raises(Refused) as raised:
        call(*arguments, **fields)
    return raised.value


def answers(call, *arguments):
    try:
        return call(*arguments, "ListGames").games
    except Refused:
        return None
