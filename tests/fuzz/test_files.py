"""A short seeded run of the targets for files, which needs no atheris."""

import re
from random import Random

import pytest

from cardhall_tournament.config.league_file import read_league
from cardhall_tournament.contest.contest_file import read_contest
from tests.fuzz import files

pytestmark = pytest.mark.quick

ODD_VALUES = [
    *("0x" + "f" * 4000, "[0x" + "f" * 4000 + "]", "9" * 5000, str(2**63), "-1", "0", "1.5", "nan", "true"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2027-03-01", "17:00:00"),
    *('""', '"\\u0000"', '"\'"', '"é\\n"', '"~nobody-here/x"', '"git:"', '"!"', f'"{"x" * 5000}"'),
    *("[]", "[[]]", '[""]', "{}", "[{}]", '{ "=" = 1 }', '{ "" = [] }', "[" * 2000 + "]" * 2000),
]


@pytest.mark.parametrize("name", files.TARGETS)
def test_damaged_files(name):
    target, rng = files.TARGETS[name], Random(name)
    inputs = files.first_inputs(target)
    for _ in range(150):
        data = bytearray(rng.choice(inputs))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(data) + 1)
            new = rng.choice([rng.randbytes(1), rng.choices(data or b"x", k=rng.randint(0, 2))])
            data[place : place + rng.choice([0, 1, 1, 1, 2, 10_000])] = new
        target(bytes(data))


@pytest.mark.parametrize("name", ["bot_file", "league_file", "contest_file"])
def test_any_value_for_any_key(name):
    target = files.TARGETS[name]
    [text] = files.first_inputs(target)
    for value in re.finditer(rb"(?<== ).*|(?<=DEPTH = )2", text):
        for odd in ODD_VALUES:
            target(text[: value.start()] + odd.encode() + text[value.end() :])


def test_the_files_that_are_damaged_are_sound_to_begin_with(tmp_path):
    (tmp_path / "bot").mkdir()
    for name, text in ("league", files.LEAGUE), ("contest", files.CONTEST), ("roster.csv", ""):
        (tmp_path / name).write_text(text)
    assert read_league(tmp_path / "league", print).deals == read_contest(tmp_path / "contest").league.deals
