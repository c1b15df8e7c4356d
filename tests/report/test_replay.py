import json

import pytest
from google.protobuf import json_format

from cardhall.engine.games import GAMES
from cardhall.v1.record_pb2 import GameRecord
from cardhall_tournament.config.record_file import read_records
from cardhall_tournament.errors import Refusal
from tests.support import ROOT, cardhall

pytestmark = pytest.mark.quick

RECORD = {
    "game": "sipa",
    "players": 2,
    "seed": "7",
    "options": {"max_rounds": 3},
    "deals": [{"hands": [{"cards": ["7H", "KS"]}], "rest": []}],
    "moves": [{"seat": 0, "move": "play 7H"}],
}
LINE = json.dumps(RECORD)


def replay(*records, code=0):
    done = cardhall("replay", "-", "--json", stdin="\n".join(map(json.dumps, records)), code=code)
    return [json.loads(line) for line in done.stdout.splitlines()]


def comparable(result):
    if "error" in result:
        return result["error"]["move_index"]
    return result | {"turns": [turn | {"legal": sorted(turn["legal"])} for turn in result["turns"]]}


@pytest.mark.parametrize("game", GAMES)
def test_the_worked_games(game):
    cases = [
        json.loads(line) for line in (ROOT / "tests" / "cases" / f"{game}.jsonl").read_text().splitlines()
    ]
    records, code = [case["record"] for case in cases], int(any("error" in case["expect"] for case in cases))
    assert list(map(comparable, replay(*records, code=code))) == [
        comparable(case["expect"]) for case in cases
    ]
    shown = cardhall("replay", "-", stdin="\n".join(map(json.dumps, records)), code=code).stdout
    assert shown.count("\nrecord ") == len(cases) - 1
    assert "the round ends" in shown


def test_errors_have_a_reason_and_the_next_record_is_still_read():
    wrong = [
        {"game": "snap"},
        {"options": {"aces": 3}},
        {"deals": [{"rest": ["2H"]}]},
        {"moves": [{"move": "play 7H"}]},
    ]
    *errors, good = replay(*(RECORD | change for change in wrong), RECORD, code=1)
    assert [(each["error"]["reason"], each["error"].get("move_index")) for each in errors] == [
        ("UNKNOWN_GAME", None),
        ("INVALID_OPTIONS", None),
        ("INVALID_DEAL", None),
        ("INVALID_SEAT", 0),
    ]
    assert good["turns"][0]["seat"] == 1


def test_text_that_is_no_record_exits_2():
    assert (
        "standard input: line 2, column 1: this is not JSON"
        in cardhall("replay", "-", stdin="\nhello", code=2).stderr
    )


def read(tmp_path, text):
    (tmp_path / "a record.json").write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_records(str(tmp_path / "a record.json")))


@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\n{LINE}".encode("utf-16"),
        f"\ufeff{LINE}\r\n\r\n\ufeff{LINE}\r\n",
        f"[{LINE},\n{LINE}]",
        json.dumps(RECORD, indent=2) * 2,
        f"{LINE}\n".replace('"7"', "7").replace('"game"', '"Game"').replace("max_rounds", "maxRounds") * 2,
        f"{LINE}\n".replace('"players": 2', '"from_the_future": 1').replace(
            '{"cards": ["7H", "KS"]}', '["7H", "KS"]'
        )
        * 2,
    ],
)
def test_records_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, LINE) * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no record"),
        ("[1]", "a record is a JSON object"),
        (f"{LINE}\n{LINE[:40]}", "line 2, column"),
        (LINE.replace('"moves"', '"move"'), "did you mean 'moves'"),
        (LINE.replace('"seed": "7", ', ""), "it has no seed"),
        (LINE.replace('"play 7H"', "7"), r"moves\[0\].move"),
        (LINE.replace('"players"', '"format_version"'), "format_version 2"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_record_is_named(tmp_path, text, message):
    with pytest.raises(Refusal, match=message):
        read(tmp_path, text)


def test_a_record_as_protobufs_own_printer_writes_it_is_read(tmp_path):
    result = {
        "scores": [0, 1],
        "places": [2, 1],
        "faults": [{"seat": 0, "kind": "crash", "move_index": 0, "detail": ""}],
    }
    whole = RECORD | {"result": result, "move_ms": [1.5], "seating": 0}
    printed = json_format.MessageToJson(json_format.ParseDict(whole, GameRecord()))
    assert "detail" not in printed
    assert read(tmp_path, printed) == read(tmp_path, json.dumps(whole))
