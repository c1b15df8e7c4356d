"""Games that start later, and those of a gate by rounds, which are one round each."""

import csv
import json

import msgspec
import pytest
from msgspec.structs import replace

from cardhall import Log, Start
from cardhall_tournament.config.record_file import read_records, replay
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.replay import text
from cardhall_tournament.report.replay.viewer import replay_page
from tests.pages.records import played
from tests.pages.runs import listed_games, stored, visit
from tests.support import cardhall


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate") / "out"
    flags = [
        "--by-rounds",
        "--max-deals",
        3,
        "--option",
        "target=4",
        "--seed",
        1,
        "--jobs",
        1,
        "--out",
        folder,
    ]
    cardhall("gate", "sipa", "house:simple", "house:random", *flags, code=3)
    return folder


def test_a_stored_round_is_shown_as_one_round(gate, page):
    records = stored(gate)
    record = next(each for each in records if each.start.round == 2 and not replay(each).outcome)
    visit(page, f"{(gate / 'report.html').as_uri()}#bot=house:simple&game={record.id}", "#bot-games")
    assert listed_games(page) == [each.id for each in records]
    assert f"{len(records)} rounds" in page.inner_text("header .overview")
    assert sum(map(int, page.locator("#by-seat [data-figure=all]").all_inner_texts())) == len(records)
    seat = record.bots.index("house:simple")
    points = record.result.scores[seat] - record.start.scores[seat]
    assert page.inner_text(f"[data-game='{record.id}'] b") == str(points)
    page.locator("#felt", has_text="Round 2").wait_for()
    page.keyboard.press("End")
    assert page.is_visible(".one-round") and page.is_visible(".showdown")
    assert page.is_hidden(".game-over")
    assert page.inner_text(".score-row[data-seat='0'] .total") == str(record.result.scores[0])

    state = replay(record, log := Log())
    lines = text.game_text(record, state, log).splitlines()
    assert [line for line in lines if line.startswith("  round")] == ["  round 2"]
    assert "one round" in lines[-1]
    position = text.position_json(record, state)
    assert (position["one_round"], position["round"], position["turns"]) == (True, 2, [])


def test_each_stored_round_has_its_rows(gate):
    rows = csv.DictReader(cardhall("export", gate, "--rounds").stdout.splitlines())
    assert [(row["game_id"], int(row["round"]), int(row["score_before"])) for row in rows] == [
        (each.id, each.start.round, score) for each in stored(gate) for score in each.start.scores
    ]


def test_a_game_that_starts_later_is_read_and_shown_from_there(show, tmp_path):
    start = Start(round=3, scores=(9, 4), rounds_won=(1, 1), dealer=0)
    record = replace(played("sipa", max_rounds=9)[0], start=start, moves=())
    fields, file = msgspec.to_builtins(record), tmp_path / "record.json"
    file.write_text(json.dumps(fields | {"start_time": "at noon"}))
    assert [*read_records(str(file))] == [record]
    page = show(replay_page([record]))
    page.locator("#felt", has_text="Round 3").wait_for()
    assert page.inner_text(".near .total") == "9"
    assert page.is_hidden(".one-round")

    fields["strat"] = fields.pop("start")
    for mistaken in fields, {"game": "sipa", "seed": "7", "start": {"score": [1, 2]}}:
        file.write_text(json.dumps(mistaken))
        with pytest.raises(Refusal, match="did you mean"):
            [*read_records(str(file))]
