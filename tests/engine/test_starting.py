"""Options, seeds, the shuffle and prepared deals."""

import re
from itertools import product
from random import Random

import pytest

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.playing import TABLES, after, dealt, steps
from tests.engine.references import slow

pytestmark = pytest.mark.quick

OPTIONS = [(game.id, option) for game in GAMES.values() for option in game.options]
NO_HOUSE_RULES = {"hand_size": 0, "must_discard": False, "first_meld": 0, "packs": 1, "jokers": 0}
USUAL = {
    "gin-rummy": {
        "target": 100,
        "max_turns": 200,
        "knock_limit": 10,
        "gin_bonus": 25,
        "big_gin_bonus": 31,
        "undercut_bonus": 25,
        "game_bonus": 100,
        "line_bonus": 25,
        "shutout": True,
        "big_gin": True,
        "upcard_offer": True,
        "oklahoma": False,
        "spades_double": False,
    },
    "rummy": {"target": 200, "max_turns": 200, "reshuffles": 1, "going_rummy": False, "ace_high": False}
    | NO_HOUSE_RULES,
    "rummy-500": {"target": 500, "max_turns": 200} | NO_HOUSE_RULES,
    "sipa": {"target": 10, "combos": True, "gauge_resets": False, "aces": False},
    "syncd": {"target": 30},
}


def refusal(reason, game="gin-rummy", **setup):
    """The message, once the reason has been checked."""
    with pytest.raises(cardhall.GameError) as refused:
        cardhall.start(game, **setup)
    assert refused.value.reason == reason
    return str(refused.value)


def hands(state):
    return [set(cardhall.view(state, seat).hand) for seat in range(len(state.scores))]


@pytest.mark.parametrize("game", GAMES)
def test_the_defaults_are_the_promised_ones(game):
    assert cardhall.start(game).options == {"max_rounds": 200, **USUAL[game]}


@pytest.mark.parametrize(("game", "option"), OPTIONS, ids=[f"{game} {each.name}" for game, each in OPTIONS])
def test_an_option_takes_its_range_and_nothing_else(game, option):
    good = [False, True] if option.is_switch else [option.least, option.most]
    bad = [0, 1] if option.is_switch else [option.least - 1, option.most + 1, True]
    for value in good:
        packs = {"packs": 2} if option.name == "jokers" else {}
        options = cardhall.start(game, options={option.name: value} | packs).options
        assert options[option.name] == value
    for value in [*bad, "1", 1.0, None]:
        assert option.name in refusal("INVALID_OPTIONS", game, options={option.name: value})


def test_an_option_of_another_game_or_a_misspelt_one_is_refused():
    assert "max_turns" in refusal("INVALID_OPTIONS", "sipa", options={"max_turns": 5})
    message = refusal("INVALID_OPTIONS", options={"oklahomo": True})
    assert [name for name in USUAL["gin-rummy"] if name in message] == ["oklahoma"]


def test_options_cannot_be_changed_under_a_game():
    given = {"target": 5}
    state = cardhall.start("sipa", options=given)
    given["target"] = 6
    with pytest.raises(TypeError):
        cardhall.view(state, 0).options["target"] = 7
    assert state.options["target"] == 5


@pytest.mark.parametrize(
    ("game", "players"),
    [("gin-rummy", 3), ("rummy", 1), ("rummy", 7), ("rummy-500", 5), ("sipa", 0), ("syncd", 2), ("syncd", 6)],
)
def test_a_wrong_table_size_is_refused(game, players):
    assert game in refusal("INVALID_OPTIONS", game, players=players)


def test_a_game_is_found_however_it_is_typed():
    assert [cardhall.start(name).game for name in ("Gin Rummy", "rummy_500", "Sync'd")] == [
        "gin-rummy",
        "rummy-500",
        "syncd",
    ]
    message = refusal("UNKNOWN_GAME", "gin")
    assert "gin-rummy" in message and "sipa" not in message


@pytest.mark.parametrize("seed", ["", 7, "\ud800", "x" * 1025])
def test_a_bad_seed_is_refused(seed):
    assert "seed" in refusal("INVALID_OPTIONS", seed=seed)


def test_with_no_seed_each_game_gets_32_random_hex_digits():
    seeds = {cardhall.start("sipa").seed for _ in range(20)}
    assert len(seeds) == 20
    assert all(re.fullmatch("[0-9a-f]{32}", seed) for seed in seeds)


@pytest.mark.parametrize(
    "seed", ["0", "spring", " a/1/deal ", "\0", "\n", "é€\U0001f0a1", "e\u0301"], ids=ascii
)
def test_the_deal_follows_the_definition_of_the_shuffle(seed):
    state, pack = cardhall.start("rummy", players=3, seed=seed), slow.shuffled(slow.PACK, seed, 1, "deal")
    assert hands(state) == [set(pack[:7]), set(pack[7:14]), set(pack[14:21])]
    assert [*state.table.discards, *state.table.stock] == pack[21:]


@pytest.mark.parametrize("game", GAMES)
def test_a_round_has_the_same_cards_however_earlier_rounds_went(game):
    def third_deal(rng):
        state = cardhall.start(game, options={"target": 10_000}, seed="same")
        return next(hands(state) for *_, state in steps(state, rng) if state.round == 3)

    assert third_deal(Random(1)) == third_deal(Random(2))


@pytest.mark.parametrize("sizes", [*product([0, 3, 10], repeat=3)], ids=str)
def test_a_prepared_deal_is_filled_up_from_the_shuffle(sizes):
    seed = str(sizes)
    cards = Random(seed).sample(slow.PACK, 30)
    named = [cards[10 * at : 10 * at + size] for at, size in enumerate(sizes)]
    free = [
        card for card in slow.shuffled(slow.PACK, seed, 1, "deal") if not any(card in part for part in named)
    ]
    full = [part + [free.pop(0) for _ in range(room - len(part))] for part, room in zip(named, (10, 10, 32))]
    deal = {"hands": [{"cards": named[0]}, {"cards": named[1]}], "rest": named[2]}
    state = cardhall.start("gin-rummy", seed=seed, deals=[deal])
    assert hands(state) == [set(full[0]), set(full[1])]
    assert [*state.table.discards, *state.table.stock] == full[2]


def test_prepared_deals_are_used_one_a_round_and_then_the_seed_deals():
    deals = [{"hands": [{"cards": ["10h"]}]}, {}, {"hands": [{}, {"cards": [" as "]}], "rest": ["2c"]}]
    games = [cardhall.start("rummy", options={"max_turns": 1}, seed="s", deals=each) for each in (deals, [])]
    prepared, plain = (
        [game, *(state for before, _, _, state in steps(game, Random(0)) if 4 >= state.round > before.round)]
        for game in games
    )
    assert "TH" in hands(prepared[0])[0]
    assert "AS" in hands(prepared[2])[1] and prepared[2].table.discards == ("2C",)
    assert (prepared[1].table, prepared[3].table) == (plain[1].table, plain[3].table)


@pytest.mark.parametrize(
    ("deal", "culprits"),
    [
        ({"hands": [{"cards": ["7H"]}], "rest": ["7h"]}, ["deal 2", "rest", "card 1"]),
        ({"hands": [{"cards": ["7H", "2H"]}]}, ["deal 2", "seat 0", "card 2"]),
        ({"hands": [{}, {"cards": ["7X"]}]}, ["deal 2", "seat 1", "7X"]),
        ({"hands": [{"cards": ["7H", "8H", "9H", "TH", "JH", "QH"]}]}, ["deal 2", "seat 0", "5"]),
        ({"rest": [card for card in slow.PACK if card[0] in "789TJ"]}, ["deal 2", "rest", "18"]),
        ({"hands": [{}, {}, {}]}, ["deal 2", "3"]),
        ({"hands": [["7H"]]}, ["hands"]),
        ({"hand": [{"cards": ["7H"]}]}, ["hand"]),
        ({"hands": [{"card": ["7H"]}]}, ["card"]),
    ],
)
def test_a_bad_deal_is_refused_when_the_game_starts(deal, culprits):
    message = refusal("INVALID_DEAL", "sipa", deals=[{}, deal])
    assert [each for each in culprits if not re.search(rf"\b{each}\b", message)] == []


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_last_seat_deals_and_seat_0_starts(game, players):
    state = cardhall.start(game, players=players)
    assert (state.round, state.dealer, state.acting_seats[0]) == (1, players - 1, 0)


def test_with_three_at_syncd_the_trump_card_is_shuffled_back_into_the_center():
    state = cardhall.start("syncd", seed="three")
    center = slow.shuffled(slow.PACK, "three", 1, "deal")[39:]
    assert cardhall.view(state, None).syncd.trump_card == center[0]
    assert [*state.table.center, *state.table.spare] == slow.shuffled(center, "three", 1, "center")


def test_a_hand_of_a_whole_suit_melds_with_its_ace_high():
    state = dealt("rummy-500", " ".join(slow.PACK[:13]), rest="2D 5S", max_rounds=1)
    state = after(state, "draw", "meld " + ",".join(slow.PACK[:13]), "discard 5S")
    assert state.scores[0] == 44 + 40 + 15
