"""How `make bench` holds what it measures against the manual."""

import pytest

from benchmarks.speed import manual
from benchmarks.speed.measure import compare

pytestmark = pytest.mark.quick

PAGE = """\
| Work | Against | Cardhall | Ratio |
|---|---|--:|--:|
| Moves | A peer | 2,000 | 20.0× |
| A start | A floor | 80 | 4.00× as long |
| Memory | 134 MB |
"""
STATED = manual.ratios(PAGE.splitlines())


@pytest.mark.parametrize(
    ("work", "figure", "has_fallen"),
    [
        ("Moves", 15.9, True),
        ("Moves", 16.1, False),
        ("Moves", 40, False),
        ("A start", 5.1, True),
        ("A start", 4.9, False),
        ("A start", 2, False),
    ],
)
def test_a_ratio_is_shown_beside_the_manuals_and_named_if_it_has_fallen(capsys, work, figure, has_fallen):
    compare(work, "The other", lambda: figure * 100, lambda: 100, is_time=work == "A start")
    [line] = capsys.readouterr().out.splitlines()
    assert str(STATED[work]) in manual.beside(line, STATED).removeprefix(line)
    named = manual.complaints(manual.ratios([line]), STATED, is_whole=False)
    assert [work in each for each in named] == [True] * has_fallen


def test_a_row_that_was_renamed_cannot_fall_unseen():
    measured = manual.ratios(PAGE.replace("Moves", "Steps").splitlines())
    new, old = manual.complaints(measured, STATED, is_whole=True)
    assert "Steps" in new and "Moves" in old
    with pytest.raises(ValueError, match="Moves"):
        manual.ratios(PAGE.splitlines() * 2)


def test_every_ratio_in_the_manuals_tables_is_read():
    lines = manual.PAGE.read_text(encoding="utf-8").splitlines()
    assert len(manual.ratios(lines)) == sum(line.startswith("|") and "×" in line for line in lines) > 0
