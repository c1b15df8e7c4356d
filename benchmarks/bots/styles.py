"""Ways to play that no expert was trained or tuned against. Run with a style's name, this file is a bot."""

import sys
from collections.abc import Callable
from random import Random

from cardhall import Observation
from cardhall.engine.cards import ALL_CARDS, BIT, card_set, names
from cardhall.engine.games.tricks import STRENGTH, beats
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import VALUE, melds_in
from cardhall_bots import house, run
from cardhall_bots.house.experts.rummy.plays import completions

Style = Callable[[Observation, int], str]


def _simple(seen: Observation, seed: int) -> str:
    return house.choose("simple", seen, seed)


def _live_outs(hand: int, dead: int) -> int:
    return (completions(hand, False) & ALL_CARDS & ~hand & ~dead).bit_count()


def patient(seen: Observation, seed: int) -> str:
    """Gin: keeps cards that may meld, and after its first few turns knocks only with 2 or less."""
    shown, hand = seen.view.gin_rummy, card_set(seen.view.hand)
    assert shown
    if shown.phase != "discard":
        upcard = BIT[shown.discards[-1]] if "take" in seen.legal else 0
        if upcard and deadwood(hand | upcard) <= deadwood(hand):
            return "take"
        return "pass" if "pass" in seen.legal else "draw"
    left = {card: deadwood(hand ^ BIT[card]) for card in seen.view.hand if card != shown.taken}
    card = min(left, key=left.__getitem__)
    if left[card] <= min(shown.knock_limit, 10 if shown.turns_played < 8 else 2):
        return f"knock {card}"
    dead = card_set(shown.discards)
    card = min(left, key=lambda card: left[card] - 3 * _live_outs(hand ^ BIT[card], dead | BIT[card]))
    return f"discard {card}"


def greedy(seen: Observation, seed: int) -> str:
    """Gin: as `simple`, but takes every upcard up to a four that lowers its deadwood."""
    shown, hand = seen.view.gin_rummy, card_set(seen.view.hand)
    assert shown
    if "take" not in seen.legal or VALUE[upcard := shown.discards[-1]] > 4:
        return _simple(seen, seed)
    left = min(deadwood(hand ^ BIT[card] | BIT[upcard]) for card in names(hand))
    return "take" if left < deadwood(hand) else _simple(seen, seed)


def counter(seen: Observation, seed: int) -> str:
    """Rummy and Rummy 500: as `simple`, but throws the card that leaves it the most live ways to meld."""
    shown, move = seen.view.rummy or seen.view.rummy_500, _simple(seen, seed)
    assert shown
    if not move.startswith("discard"):
        return move
    hand = card_set(seen.view.hand)
    dead = card_set([*shown.discards, *(card for meld in shown.melds for card in meld.cards)])

    def kept(move: str) -> tuple[int, int]:
        card = BIT[move[-2:]]
        return _live_outs(hand ^ card, dead | card), VALUE[move[-2:]]

    return max(seen.legal, key=kept)


def hoarder(seen: Observation, seed: int) -> str:
    """Rummy and Rummy 500: keeps its melds in hand until it has few other cards, or a rival has few."""
    view, move = seen.view, _simple(seen, seed)
    loose = hand = card_set(view.hand)
    for meld in sorted(melds_in(hand), key=int.bit_count, reverse=True):
        if meld & loose == meld:
            loose ^= meld
    discards = [each for each in seen.legal if each.startswith("discard") and BIT[each[-2:]] & loose]
    if move.startswith("meld") and len(discards) > 3 and min(view.hand_sizes) > 3:
        return max(discards, key=lambda each: (_live_outs(loose ^ BIT[each[-2:]], 0), VALUE[each[-2:]]))
    return move


def saver(seen: Observation, seed: int) -> str:
    """SIPA: keeps its two best cards for the last two tricks, and until then plays its lowest."""
    if len(seen.view.hand) > 2:
        return min(seen.legal, key=lambda move: STRENGTH[move[-2:]])
    return _simple(seen, seed)


def shedder(seen: Observation, seed: int) -> str:
    """SIPA: as `simple`, but leads and discards from its shortest suit, and keeps its kings and aces."""
    shown, suits = seen.view.sipa, [card[1] for card in seen.view.hand]
    assert shown
    if shown.lead and shown.lead[1] in suits:
        return _simple(seen, seed)
    return min(seen.legal, key=lambda move: (move[-2] in "KA", suits.count(move[-1]), STRENGTH[move[-2:]]))


def ducker(seen: Observation, seed: int) -> str:
    """Sync'd: bids one less than `simple` does."""
    verb, what = _simple(seen, seed).split()
    return f"bid {max(int(what) - 1, 0)}" if verb == "bid" else f"{verb} {what}"


def thrifty(seen: Observation, seed: int) -> str:
    """Sync'd: as `simple`, but goes for a trick with the lowest card that beats the Center's."""
    shown, move = seen.view.syncd, _simple(seen, seed)
    assert shown
    if not (shown.lead and beats(move[-2:], shown.lead, shown.trump_card[1])):
        return move
    winners = [each for each in seen.legal if beats(each[-2:], shown.lead, shown.trump_card[1])]
    return min(winners, key=lambda each: STRENGTH[each[-2:]])


STYLES: dict[str, tuple[Style, ...]] = {
    "gin-rummy": (patient, greedy),
    "rummy": (counter, hoarder),
    "rummy-500": (counter, hoarder),
    "sipa": (saver, shedder),
    "syncd": (ducker, thrifty),
}

if __name__ == "__main__":
    style = next(style for styles in STYLES.values() for style in styles if style.__name__ == sys.argv[1])

    def act(seen: Observation, rng: Random) -> str:
        return seen.legal[0] if len(seen.legal) == 1 else style(seen, rng.getrandbits(31))

    run(act)
