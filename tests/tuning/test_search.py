import msgspec
import pytest

from cardhall_tournament.errors import Refusal
from cardhall_tournament.tuning.parameters import Parameter, read_parameters
from cardhall_tournament.tuning.search import Search

pytestmark = pytest.mark.quick

PARAMETERS = read_parameters(["KNOCK=0..10", "RISK=0.0..1.0"])


def hill(values, deals):
    return 0.6 - ((values["KNOCK"] - 7) / 10) ** 2 - (values["RISK"] - 0.3) ** 2, 0


def test_it_climbs_within_its_deals_and_stops_poor_trials_early():
    search = Search.within(1200, PARAMETERS, "seed")
    list(search.go_on(1200, hill))
    assert 1150 < search.deals <= 1200
    assert sum(len(trial.scores) == 1 for trial in search.trials) > len(search.trials) / 2
    assert search.best.values == {"KNOCK": pytest.approx(7, abs=1), "RISK": pytest.approx(0.3, abs=0.1)}


def test_a_search_that_is_stored_and_carried_on_makes_the_same_trials():
    whole, part = (Search.within(50, PARAMETERS, "seed") for _ in range(2))
    steps = len(list(whole.go_on(50, hill)))
    for _ in range(steps):
        next(part.go_on(50, hill))
        part = msgspec.json.decode(msgspec.json.encode(part), type=Search)
    assert part == whole
    assert list(part.go_on(50, hill)) == []
    assert len(list(part.go_on(70, hill))) > 5


def test_a_few_choices_are_all_tried_and_share_all_the_deals():
    search = Search.within(1000, read_parameters(["KNOCK=0..10"]), "seed")
    list(search.go_on(1000, lambda values, deals: hill({**values, "RISK": 0}, deals)))
    assert sorted(trial.values["KNOCK"] for trial in search.trials) == [*range(11)]
    assert 950 < search.deals <= 1000
    assert search.best.values == {"KNOCK": 7}


def test_a_range_is_of_whole_numbers_unless_an_end_has_a_point():
    read = read_parameters(["B = -3 .. 3", "A=0..1.0", "C=1e-3..1e-1"])
    assert read == [Parameter("A", 0, 1), Parameter("B", -3, 3), Parameter("C", 0.001, 0.1)]
    assert [each.is_whole for each in read] == [False, True, False]


@pytest.mark.parametrize(
    "texts",
    [
        [],
        ["A"],
        ["A=1"],
        ["A=0-10"],
        ["A=0...1"],
        ["A=3..3"],
        ["A=2..1"],
        ["A=0..1e999"],
        ["=0..1"],
        ["A=0..1"] * 2,
    ],
)
def test_a_bad_range_is_refused(texts):
    with pytest.raises(Refusal):
        read_parameters(texts)
