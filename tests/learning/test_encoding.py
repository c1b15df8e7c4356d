"""The actions and the arrays are as the reference says, and stay so for stored policies."""

import hashlib
import re
from random import Random

import numpy as np
import pytest

import cardhall
from cardhall.engine.cards import card_set
from cardhall.engine.games import GAMES
from cardhall.engine.rummy.melding import melding_moves
from cardhall_bots import env
from tests.learning.tables import UNUSUAL, USUAL, at_every_table, brief, put_at, states
from tests.support import ROOT, need_module

pytestmark = pytest.mark.quick

need_module("pettingzoo")
PAGE = (ROOT / "docs/reference/environment.md").read_text()


def as_documented(view, pack):
    """A second, plain making of the array, from the view and the words of the page."""
    shown, options, players = getattr(view, view.game.replace("-", "_")), view.options, len(view.scores)
    seats = [(view.seat + row) % players for row in range(players)]

    def plane(cards, values=None, pack=pack):
        found = [0] * len(pack)
        for number, card in enumerate(filter(None, cards)):
            first = pack.index(card)
            while found[first]:
                first = pack.index(card, first + 1)
            found[first] = values[number] if values else 1
        return found

    def planes(by_seat):
        return [plane(by_seat[seat].cards) for seat in seats]

    def shares(by_seat, whole):
        return [np.clip(by_seat[seat] / whole, -1, 1) for seat in seats]

    yield "dealer", [seat == view.dealer for seat in seats]
    yield "scores", shares(view.scores, options["target"])
    yield "rounds_won", shares(view.rounds_won, view.round)
    yield "round", (view.round - 1) / options["max_rounds"]
    yield "hand", plane(view.hand)
    if view.sipa or view.syncd:
        most = 5 if view.sipa else len(view.hand) + len(shown.tricks)
        if view.sipa:
            by_seat = [
                (each.reply, each.lead) if each.leader else (each.lead, each.reply) for each in shown.tricks
            ]
        else:
            by_seat = [(*each.cards, each.lead) for each in shown.tricks]
        numbers = [number / most for number, cards in enumerate(by_seat, 1) for _ in cards]
        yield "lead", plane([shown.lead])
        yield "played", [plane([cards[seat] for cards in by_seat]) for seat in seats]
        yield "lacks", [[suit in shown.lacks[seat] for suit in "CDHS"] for seat in seats]
        yield "played_in", plane([card for cards in by_seat for card in cards], numbers)
    if view.sipa:
        winners = [trick.winner for trick in shown.tricks] + [None] * 5
        yield "trick_winners", [[seat == winner for seat in seats] for winner in winners[:5]]
        yield "bars", shares(shown.bars, 5)
        return
    if view.syncd:
        yield "center", plane([trick.lead for trick in shown.tricks])
        yield "trump_card", plane([shown.trump_card])
        yield "trumps", [suit == shown.trump_card[1] for suit in "CDHS"]
        yield "bidding", shown.phase == "bid"
        yield "bids", shares(shown.bids or [0] * players, most)
        yield "tricks_won", shares(shown.tricks_won, most)
        return
    phases = ["draw", "discard"] + ["offer", "must-draw"] * bool(view.gin_rummy)
    yield "phase", [phase == shown.phase for phase in phases]
    yield "turns_played", shown.turns_played / options["max_turns"]
    yield "stock_size", shown.stock_size / len(pack)
    yield "discards", plane(shown.discards)
    yield "heights", plane(shown.discards, [(below + 1) / len(pack) for below in range(len(pack))])
    yield "top", plane(shown.discards[-1:])
    yield "taken", plane([shown.taken])
    yield "known", planes(shown.known)
    if view.gin_rummy:
        yield "discarded", planes(shown.discarded)
        yield "declined", planes(shown.declined)
        yield "knock_limit", shown.knock_limit / 10
        yield "doubled", bool(shown.doubled)
        return
    melds = [[card[-2:] for card in meld.cards] for meld in shown.melds] + [[]] * len(pack)
    laid = [pair for meld in shown.melds for pair in zip(meld.cards, meld.owners)]
    yield "hand_sizes", shares(view.hand_sizes, len(pack))
    yield "melds", [plane(cards, pack=pack[:52]) for cards in melds[: len(pack) // 3]]
    yield "laid", [plane([card[:2] for card, owner in laid if owner == seat]) for seat in seats]
    if view.rummy:
        yield "opened", shares(shown.opened, 1)
        yield "reshuffles_used", shown.reshuffles_used / options["reshuffles"]
        yield "reshuffled", plane(shown.reshuffled)
    else:
        yield "melded", shares(shown.melded, 500)
        yield "dug", plane([shown.dug])


@at_every_table
def test_the_mask_has_just_the_legal_moves_and_the_array_is_as_documented(game, players, options):
    played = states(game, players, options)
    table = put_at(env(game, players, brief(options, game)), played[0])
    assert len(set(table.actions)) == len(table.actions)
    assert [name for name in table.layout if f"| `{name}` |" not in PAGE] == []
    for table._state in played:
        state = table._state
        seat = state.acting_seats[0] if state.acting_seats and state.step % 4 else state.step % players
        array, mask = table.observe(f"player_{seat}").values()
        assert {table.actions[action] for action in mask.nonzero()[0]} == set(cardhall.legal(state, seat))
        if state.step % 7 == 0 or state.outcome:
            parts = dict(as_documented(cardhall.view(state, seat), table.cards))
            assert list(parts) == list(table.layout)
            for name, numbers in parts.items():
                assert array[table.layout[name]].tobytes() == np.float32(numbers).tobytes(), name


@pytest.mark.parametrize("first_meld", [0, 35])
def test_every_meld_with_jokers_that_a_hand_may_list_is_an_action(first_meld):
    """Hands rich in one suit, with and without a card that was dug for."""
    options = cardhall.start("rummy-500", options={"packs": 2, "jokers": 4, "first_meld": first_meld}).options
    table, rng, listed = env("rummy-500", options=options), Random(0), set()
    for _ in range(40):
        hand = (
            rng.sample(table.cards[:13], 8) + rng.sample(table.cards[13:52], 5) + ["XX"] * rng.randint(0, 4)
        )
        for demands in options, {}:
            listed.update(melding_moves((), 0, card_set(hand), True, demands, rng.choice([None, *hand])))
    assert len(listed) > 100 and listed <= set(table.actions)


def test_the_page_gives_the_sizes():
    for game in GAMES:
        table = env(game)
        sizes = len(table.actions), table.observation_space("player_0")["observation"].shape[0]
        assert re.search(rf"^\| `{game}` \| {sizes[0]:,} \| {sizes[1]:,} \|$", PAGE, re.MULTILINE), sizes


def test_the_actions_and_layouts_never_change():
    """Never change this digest: a stored policy would choose other moves."""
    digest = hashlib.sha256()
    for table in [env(*each) for each in USUAL + UNUSUAL]:
        layout = [(name, part.start, part.stop) for name, part in table.layout.items()]
        digest.update(repr((table.actions, table.cards, layout)).encode())
    assert digest.hexdigest()[:16] == "e142a347b69d8c2d"
