"""Running a bot on one position: by a transcript, and as a test."""

import json
from xml.etree import ElementTree

import pytest

from tests.runner.support import League, records, trouble
from tests.support import cardhall

pytestmark = pytest.mark.quick


@pytest.fixture(scope="module", params=["rummy", "syncd"])
def played(request, tmp_path_factory):
    bots = {"first": trouble(), "a": "house:simple", "b": "house:simple"}
    options = {"max_rounds": 1} | ({"max_turns": 12} if request.param == "rummy" else {})
    league = League(
        tmp_path_factory.mktemp("run"), bots, game=request.param, players=3, deals=1, options=options
    )
    league.run()
    return league


def test_a_move_has_one_number_in_the_review_the_record_the_transcript_and_a_saved_position(played, tmp_path):
    said = cardhall(
        "review", played.out, "--bot", "first", "--top", 2, "--json", "--positions", tmp_path / "p"
    )
    marks, games = json.loads(said.stdout)["costliest"], {game["id"]: game for game in records(played.out)}
    assert len(marks) == 2
    for mark in marks:
        id, number, seat = mark["game_id"], mark["number"], mark["seat"]
        assert mark["link"].endswith(f"&move={number}")
        assert games[id]["moves"][number - 1] == {"seat": seat, "move": mark["move"]}
        lines = cardhall("transcript", played.out, id, "--seat", seat, "--move", number).stdout
        assert cardhall("transcript", played.out, id, "--seat", seat).stdout.startswith(lines)
        request = json.loads(lines.splitlines()[-1])
        assert request["legal"][0] == mark["move"] and 0 <= number - 1 - request["view"]["step"] < 3

        (tmp_path / "game.json").write_text(json.dumps(games[id]))
        [position] = (tmp_path / "p").glob(f"{id}-move-{number}-*")
        for words in [tmp_path / "game.json", "--move", number], [position]:
            again = json.loads(cardhall("transcript", *words).stdout.splitlines()[-1])
            assert all(again[key] == request[key] for key in ("view", "events", "legal"))
        refusal = cardhall("transcript", played.out, id, "--seat", (seat + 1) % 3, "--move", number, code=2)
        assert "nearest" in refusal.stderr

    position.write_text(
        json.dumps(json.loads(position.read_text()) | {"avoid": [], "best": [mark["move"].upper()]})
    )
    cardhall(
        "check-bot", trouble(), "--positions", tmp_path / "p", "--junit", tmp_path / "ci/junit.xml", code=1
    )
    cases = ElementTree.parse(tmp_path / "ci/junit.xml").findall("*/testcase")
    assert {case.get("name") == position.name: case.find("failure") is None for case in cases} == {
        True: True,
        False: False,
    }
    cardhall("check-bot", trouble(), "--positions", position)
    cardhall("check-bot", trouble("last"), "--positions", position, code=1)


POSITION = {"game": "sipa", "seed": "7", "deals": [{"hands": [["7H", "KS"], ["8H", "9H"]]}], "seat": 1}
POSITION["moves"] = [{"seat": 0, "move": "play 7H"}]


def test_a_position_with_no_wish_asks_only_for_a_legal_move(tmp_path):
    (file := tmp_path / "by hand.json").write_text(json.dumps(POSITION))
    said = cardhall("check-bot", trouble(), "--positions", file).stdout
    assert "note  by hand.json (play 8H)" in said
    cardhall("check-bot", trouble("illegal", "play KS"), "--positions", file, code=1)
    cardhall("check-bot", trouble("crash-in-seat", 1), "--positions", file, code=1)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"seat": 0}, "seat 1"),
        ({"best": ["play KS"]}, "best"),
        ({"avoid": [7]}, "avoid"),
        ({"aviod": ["play 8H"]}, "avoid"),
        ({"moves": [{"seat": 0, "move": "play 8H"}]}, "move 1,"),
    ],
)
def test_a_mistake_in_a_position_is_named_and_is_not_the_bots(tmp_path, mistake, named):
    (tmp_path / "wrong.json").write_text(json.dumps(POSITION | mistake))
    said = cardhall("check-bot", trouble(), "--positions", tmp_path, code=2).stderr
    assert "wrong.json" in said and named in said
