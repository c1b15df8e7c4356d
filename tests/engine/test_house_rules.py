"""House rules in worked cases. The laws and the second reading run over them in test_laws.py."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

import cardhall
from cardhall.engine.cards import card_set, minus, names, plus
from cardhall.engine.games import GAMES
from cardhall.engine.inputs.validation import check_state
from cardhall.engine.rummy.melding import KnownBySeat, Meld
from cardhall.serialization.codec import to_message
from cardhall.serialization.wire import JSON
from tests.engine.playing import HOUSE_TABLES, after, dealt, steps
from tests.engine.references import slow, slow_table

pytestmark = pytest.mark.quick

FULL_PACK = slow.PACK * 2 + ["XX"] * 4


@pytest.mark.parametrize("game", ["gin-rummy", "rummy", "rummy-500"])
def test_what_was_stored_without_the_house_rules_that_are_off_opens_with_them(game):
    state = cardhall.start(game, seed="usual")
    seen = cardhall.observe(state, 0)
    assert [*seen.view.options] == [option.name for option in GAMES[game].options]
    stored_state, stored_seen = to_message(state), to_message(seen)
    for option in GAMES[game].options:
        if option.house_rule:
            stored_state.options.ClearField(option.name)
            stored_seen.view.options.ClearField(option.name)
    assert stored_state != to_message(state)
    assert cardhall.state_from_json(JSON.write(stored_state)) == state
    assert cardhall.observation_from_bytes(stored_seen.SerializeToString()) == seen


def test_sets_of_cards_count_twins_and_jokers():
    rng = Random(0)
    for _ in range(300):
        cards = rng.sample([card for card in FULL_PACK if card[0] in "AKX"], 14)
        one, other = Counter(cards[:7]), Counter(cards[7:])
        bits = card_set(cards[:7]), card_set(cards[7:])
        assert Counter(names(plus(*bits))) == one + other
        assert minus(*bits) == card_set(list((one - other).elements()))
        assert bits[0] & bits[1] == card_set(list((one & other).elements()))


@pytest.mark.parametrize(
    ("players", "options", "size"),
    [
        (2, {"packs": 2}, 10),
        (6, {"packs": 2}, 7),
        (9, {"packs": 2}, None),
        (7, {}, None),
        (3, {"hand_size": 13}, 13),
        (3, {"hand_size": 14}, None),
        (3, {"hand_size": 14, "jokers": 1}, 14),
        (2, {"hand_size": 2}, None),
        (2, {"jokers": 3}, None),
    ],
)
def test_the_size_of_a_hand_or_a_refusal(players, options, size):
    if size:
        assert (
            cardhall.view(cardhall.start("rummy", players=players, options=options), 0).hand_sizes[0] == size
        )
    else:
        with pytest.raises(cardhall.GameError) as refusal:
            cardhall.start("rummy", players=players, options=options)
        assert refusal.value.reason == "INVALID_OPTIONS"


@pytest.mark.parametrize(("upcard", "points"), [("2S", 2 * (25 + 55)), ("2H", 25 + 55)])
def test_a_spade_doubles_the_round_with_its_bonus(upcard, points):
    hands = "7H 8H 9H 7S 7C 7D KS KC KD KH", "AC 3C 5C 9C 2D 4D 6D 8D 8S 9S"
    state = dealt("gin-rummy", *hands, rest=f"{upcard} 3H", spades_double=True)
    assert after(state, "pass", "pass", "draw", "knock 3H").last_round.seats[0].points == points


def test_a_joker_is_read_freely_stays_its_card_and_counts_15():
    state = dealt("rummy-500", "5H 6H XX", "XX AS KD", rest="2C 8H", jokers=2, hand_size=3)
    state = after(state, "draw", "MELD xx = 7h, 6h, 5H")
    assert cardhall.view(state, 1).rummy_500.melds[0].cards == ("5H", "6H", "XX=7H")
    assert [seat.points for seat in after(state, "layoff 8H 0").last_round.seats] == [34, -40]


@pytest.mark.parametrize(
    "move", ["meld 5H,6H,XX", "layoff XX 0", "discard XX=7H", "meld 5H,6H,XX=XX", "dig 7H 0"]
)
def test_a_joker_says_what_it_stands_for_on_the_table_and_nowhere_else(move):
    with pytest.raises(cardhall.UnreadableMove):
        after(dealt("rummy-500", "5H 6H XX", jokers=1), "draw", move)


def test_each_twin_in_the_pile_can_be_dug_for():
    state = dealt("rummy-500", "7C 7D KS", rest="7H 7H 2C", packs=2, hand_size=3)
    state = after(state, "draw", "discard 7H", "draw", "discard 2C")
    assert cardhall.view(after(state, "dig 7H"), 0).rummy_500.discards == ("7H",)
    assert cardhall.view(after(state, "dig 7H 2"), 0).rummy_500.discards == ()


def test_a_dig_is_refused_if_the_card_needs_another_layoff_first():
    state = dealt("rummy-500", "4H 5H 6H KS", "2C 9D JS AD", rest="8H 7H KC", hand_size=4)
    state = after(state, "draw", "meld 4H,5H,6H", "discard 7H")
    with pytest.raises(cardhall.IllegalMove) as refusal:
        after(state, "dig 8H")
    assert refusal.value.rule == "no-use-for-dug-card"


def test_a_whole_suit_lies_with_its_ace_low_in_rummy():
    suit = slow.PACK[:13]
    state = after(dealt("rummy", " ".join(suit), hand_size=13), "draw", f"meld {','.join(suit)}")
    assert state.table.melds[0].cards == tuple(suit)
    check_state(state)


@pytest.mark.parametrize("least", [0, 35, 50])
def test_a_meld_that_the_list_leaves_out_is_legal_and_can_be_made_in_steps(least):
    hand = "AH 2H 3H 5H 6H 6C 6D XX XX 9S"
    state = after(dealt("rummy", hand, rest="7H", jokers=2, first_meld=least), "take")
    listed = {tuple(move[5:].split(",")) for move in cardhall.legal(state, 0) if move.startswith("meld")}
    melds = slow_table.melds(Counter([*hand.split(), "7H"]), slow_table.Rules(False, least, False))
    assert listed < melds
    for meld in melds:
        whole, part = (
            after(state, f"meld {','.join(meld)}"),
            next(each for each in listed if {*each} <= {*meld}),
        )
        stepwise = after(state, f"meld {','.join(part)}")
        for _ in range(len(meld) - len(part)):
            legal = cardhall.legal(stepwise, 0)
            stepwise = after(stepwise, next(move for card in meld if (move := f"layoff {card} 0") in legal))
        assert stepwise.table == whole.table


@pytest.mark.parametrize(("game", "players", "options"), HOUSE_TABLES)
def test_a_view_recalls_what_a_spectator_saw_and_no_twin_of_it(game, players, options):
    start = cardhall.start(game, players=players, options=options | {"max_rounds": 1}, seed="recall")
    seen = [Counter() for _ in range(players)]
    for before, seat, move, _ in steps(start, Random(0), 0.3):
        known = getattr(cardhall.view(before, None), GAMES[game].field).known
        assert [Counter(each.cards) for each in known] == seen
        cardhall.apply(before, seat, move, log := cardhall.Log())
        event = log.seen_by(None)[0]
        cards = slow_table.used(event.cards or filter(None, [event.card]))
        seen[seat] = seen[seat] + cards if event.kind in ("take", "dig") else seen[seat] - cards


def test_a_sample_gives_a_digger_the_cards_for_its_first_meld():
    state = dealt("rummy-500", "2D 9C KD", "5H 7H XX", rest="6H 8H", jokers=1, first_meld=35, hand_size=4)
    state = after(state, "draw", "discard 8H", "dig 6H")
    for sample in cardhall.sample(cardhall.observe(state, 0), 30, seed="dug"):
        assert cardhall.legal(sample, 1)


JOKER_PLAYED = after(dealt("rummy", "5H 6H XX", rest="2C", jokers=1), "take", "meld 5H,6H,XX=7H")


@pytest.mark.parametrize(
    "change",
    [
        {"melds": (Meld(("5H", "6H", "XX"), (0, 0, 0)),)},
        {"melds": (Meld(("5H", "6H", "XX=9H"), (0, 0, 0)),)},
        {"melds": (Meld(("5H=5H", "6H", "XX=7H"), (0, 0, 0)),)},
        {"known_by_seat": None},
        {"known_by_seat": KnownBySeat((card_set(["2C"]),))},
        {"known_by_seat": KnownBySeat((card_set(["2C"]),) * 2)},
        {"discards": ("XX",)},
        {"discards": ("2C",)},
    ],
)
def test_a_state_that_misplaces_a_joker_or_a_twin_is_refused(change):
    check_state(JOKER_PLAYED)
    with pytest.raises(cardhall.GameError) as refusal:
        check_state(replace(JOKER_PLAYED, table=replace(JOKER_PLAYED.table, **change)))
    assert refusal.value.reason == "INVALID_STATE"


@pytest.mark.parametrize("ace_high", [False, True])
def test_no_search_arranges_jokers_and_twins_better(ace_high):
    rng, options = Random(0), {"packs": 2, "jokers": 4, "ace_high": ace_high}
    for ranks in ["7X", "AKX", "A23QKX", "5678X", "5678"] * 6:
        cards = rng.sample([card for card in FULL_PACK if card[0] in ranks], rng.randint(3, 7))
        melds = slow_table.melds(Counter(cards), slow_table.Rules(ace_high, 0, False))
        uses = [Counter(each) for each in {tuple(sorted(card[:2] for card in meld)) for meld in melds}]

        @cache
        def least(hand, uses=uses):
            held = Counter(hand)
            rests = [tuple(sorted((held - each).elements())) for each in uses if each <= held]
            return min([slow_table.in_hand(hand, ace_high), *map(least, rests)])

        arranged = cardhall.arrange("rummy", cards, options)
        assert {meld.cards for meld in arranged.melds} <= melds
        assert sum(
            (slow_table.used(meld.cards) for meld in arranged.melds), Counter(arranged.loose)
        ) == Counter(cards)
        assert arranged.deadwood == slow_table.in_hand(arranged.loose, ace_high) == least(tuple(cards))
