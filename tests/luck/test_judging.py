"""The luck of single games."""

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.bots.styles import ducker, patient, shedder
from benchmarks.statistics.luck import as_games, duplicate, play, scores, sulky
from cardhall.engine.games import GAMES
from cardhall_bots import house
from cardhall_bots.luck import REVISIONS
from cardhall_bots.luck.chances import MODELS, rounds, side_by_side
from cardhall_bots.luck.forecasts import usual_habits
from cardhall_bots.luck.habits import learn, likings
from cardhall_bots.luck.judging import luck_of, strokes
from tests.support import nightly

pytestmark = pytest.mark.quick
ODD = [
    ("gin-rummy", 2, {"oklahoma": True, "max_turns": 12}),
    ("rummy", 8, {"packs": 2, "jokers": 4, "max_turns": 24}),
    ("rummy-500", 3, {"packs": 2, "jokers": 2, "max_turns": 24}),
    ("sipa", 2, {"aces": True}),
    ("syncd", 3, {}),
    ("syncd", 5, {}),
]


def simple(seen, seed):
    return house.choose("simple", seen, seed)


def forecasts(record, chance):
    rows, cards = side_by_side(record.game, [chance])
    shape = len(rows), record.players, 1
    habits = {kind: np.tile(weights, shape) for kind, weights in usual_habits(record.game).items()}
    return MODELS[record.game].forecast(record.game, rows, cards, habits)


def test_every_built_in_game_has_a_value_function():
    assert REVISIONS.keys() == {id for id, game in GAMES.items() if not game.is_plugin}


@pytest.mark.parametrize(("game", "players", "options"), ODD)
def test_luck_is_shared_out_and_a_card_is_valued_alike_whether_it_came_or_not(game, players, options):
    """The second is why luck averages zero: nothing of what really came gets into the other rows."""
    record, _ = play(game, [sulky, *[simple] * (players - 1)], "odd", max_rounds=2, **options)
    found = [*strokes(record)]
    assert [each.round for each in found if each.card is None] == [1, 2]
    assert np.abs([each.luck for each in found]).max() > 0.001
    assert np.allclose([sum(each.luck) for each in found], 0)
    assert np.allclose(luck_of(record), np.sum([each.luck for each in found], axis=0))
    for chance in [each for round in rounds(record, 1) for each in round.chances if each.card][::9]:
        forecast, backwards = (
            forecasts(record, chance._replace(cards=chance.cards[::way])) for way in (1, -1)
        )
        assert chance.card in chance.cards[1:] and np.allclose(forecast, backwards[::-1], atol=1e-5)
        assert np.allclose(forecast.sum(axis=2), 1, atol=1e-4)


@pytest.mark.parametrize("table", [ODD[3], *map(nightly, ODD[:3] + ODD[4:])], ids=str)
def test_luck_averages_zero_under_house_rules_and_for_a_bad_player(table):
    game, players, options = table
    bots, games = [sulky, *[simple] * (players - 1)], 120 if game == "sipa" else 400
    luck = [luck_of(play(game, bots, str(seed), max_rounds=2, **options)[0])[0] for seed in range(games)]
    assert abs(np.mean(luck)) < 3 * np.std(luck) / len(luck) ** 0.5


@pytest.mark.parametrize(("game", "players", "options"), ODD[:5])
def test_later_moves_change_no_earlier_luck(game, players, options):
    """Habits are learned from the moves, and those that follow a card may depend on it."""
    record, _ = play(game, [simple, *[sulky] * (players - 1)], "cut", max_rounds=2, **options)
    whole = [*strokes(record)]
    second_deal = next(each.move for each in whole if each.round == 2)
    early = [*strokes(replace(record, moves=record.moves[: second_deal + 1]))]
    assert early[-1].round == 2
    assert np.allclose([each.luck for each in early], [each.luck for each in whole[: len(early)]], atol=1e-5)


@pytest.mark.parametrize("game", ["gin-rummy", "sipa"])
def test_the_spelling_of_moves_changes_no_luck(game):
    record, _ = play(game, [simple, simple], "spelt", max_rounds=2)
    typed = tuple(replace(each, move=f" {each.move.swapcase()}") for each in record.moves)
    assert luck_of(replace(record, moves=typed)) == luck_of(record)


@pytest.mark.parametrize(
    ("game", "style", "kind"),
    [("gin-rummy", patient, "show"), ("sipa", shedder, "lead"), ("syncd", ducker, "bid")],
)
def test_a_seats_habits_are_learned_from_its_earlier_rounds(game, style, kind):
    players = min(GAMES[game].hand_sizes)
    record, _ = play(game, [style, *[simple] * (players - 1)], "habits", max_rounds=24, target=9999)
    made = [round.choices()[kind] for round in rounds(record, 0)]
    usual = usual_habits(game)[kind]
    learned = learn(made[:12], usual, MODELS[game].SPREADS[game][kind], np.tile(usual, (players, 1)))

    def misses(weights):
        guesses = [likings(each.options, weights[each.seats]).argmax(axis=1) for each in made[12:]]
        wrong = (
            each.chosen.any(1) & ~each.chosen[range(len(at)), at] for each, at in zip(made[12:], guesses)
        )
        return sum(map(np.count_nonzero, wrong))

    assert misses(learned) < misses(np.tile(usual, (players, 1))) / 2


@pytest.mark.parametrize("game", ["sipa", *map(nightly, ["gin-rummy", "rummy", "rummy-500"])])
def test_it_narrows_the_scores_of_styles_that_it_never_met(game):
    raw, corrected = scores(as_games(*duplicate(game, 2, 15 if game == "sipa" else 60)))
    assert corrected.var() < 0.7 * raw.var()
