"""Imagines many rivals, each a hand and a style of play, and finds the best reply to all of them at once.

The search splits the rivals only by the cards that they play, so no line relies on seeing a hidden card.
"""

from collections import defaultdict
from functools import cache, lru_cache
from itertools import combinations
from math import comb
from random import Random

from cardhall.engine.cards import SUITS
from cardhall.engine.games import View
from cardhall.engine.games.sipa import pack
from cardhall.engine.tricks import STRENGTH
from cardhall.engine.views import Observation
from cardhall_bots.house.opinions import Opinion, from_worths
from cardhall_bots.house.sipa.styles import STYLES, Hand, beats, lead, playable, reply

_HANDS = {5: 40, 4: 70, 3: 120, 2: 120, 1: 120}  # How many to imagine, by the cards that the bot holds.
_SURPRISE = 0.1  # What is left of a rival's weight after a play that its style would not have made.
_SEVENS = range(4)
_SEARCHES = 4  # To assess a move. After only one, the best move would often be just the luckiest.

Rival = tuple[Hand, int, float]  # Its hand, its style and its weight.
Tricks = tuple[bool, ...]  # Whether the bot won each trick so far.


def _number(card: str) -> int:
    return (STRENGTH[card] - STRENGTH["7C"]) * 4 + SUITS.index(card[1])


def choose(observation: Observation, seed: int) -> str:
    totals = _totals(observation, _imagine(observation.view, Random(seed)))
    return max(totals, key=totals.__getitem__)


def assess(observation: Observation, move: str) -> Opinion:
    view = observation.view
    assert view.sipa
    rng, worths = Random(view.step), dict.fromkeys(observation.legal, 0.0)
    for _ in range(_SEARCHES):
        rivals = _imagine(view, rng)
        weight = sum(weight for _, _, weight in rivals)
        for each, total in _totals(observation, rivals).items():
            worths[each] += total / weight / _SEARCHES
    return from_worths("reply" if view.sipa.lead else "lead", worths, move)


def _totals(observation: Observation, rivals: list[Rival]) -> dict[str, float]:
    """For each legal move, the bot's points summed over the rivals by weight."""
    view, shown = observation.view, observation.view.sipa
    assert shown
    search = _Search(bool(view.options["combos"]), bool(view.options["gauge_resets"]))
    hand = tuple(sorted(map(_number, view.hand)))
    tricks: Tricks = ()
    sevens = lacks = 0
    for trick in shown.tricks:
        tricks += (trick.winner == view.seat,)
        sevens = sevens + 1 if trick.lead[0] == "7" and trick.winner == trick.leader else 0
        if trick.leader != view.seat and trick.reply[1] != trick.lead[1]:
            lacks |= 1 << SUITS.index(trick.lead[1])

    def worth(move: str) -> float:
        card = _number(move[-2:])
        if shown.lead:
            return search.replying(card, _number(shown.lead), hand, rivals, tricks, sevens, lacks)
        return search.leading(card, hand, rivals, tricks, sevens, lacks)

    return {move: worth(move) for move in observation.legal}


def _imagine(view: View, rng: Random) -> list[Rival]:
    """Rivals whose hands fit what has been seen, weighted by how well their styles explain it."""
    shown, seat = view.sipa, view.seat
    assert shown and seat is not None
    seen = {*view.hand, shown.lead, *(card for trick in shown.tricks for card in (trick.lead, trick.reply))}
    cards = [card for card in pack(view.options) if card not in seen and card[1] not in shown.lacks[1 - seat]]
    unseen, size, most = sorted(map(_number, cards)), view.hand_sizes[1 - seat], _HANDS[len(view.hand)]
    if comb(len(unseen), size) <= most:
        hands = list(combinations(unseen, size))
    else:
        hands = [tuple(sorted(rng.sample(unseen, size))) for _ in range(most)]
    # Each card that the rival played, the lead that it answered if any, and the suits the bot then lacked.
    plays: list[tuple[int, int | None, int]] = []
    lacks = 0
    for trick in shown.tricks:
        if trick.leader == seat:
            plays.append((_number(trick.reply), _number(trick.lead), lacks))
        else:
            plays.append((_number(trick.lead), None, lacks))
            lacks |= (trick.reply[1] != trick.lead[1]) << SUITS.index(trick.lead[1])
    if shown.lead:
        plays.append((_number(shown.lead), None, lacks))
    rivals = []
    for hand in hands:
        weights, held = list(STYLES.values()), hand
        for card, led, lacked in reversed(plays):
            held = tuple(sorted((*held, card)))
            for style in STYLES:
                if card != (lead(held, style, lacked) if led is None else reply(held, style, led)):
                    weights[style] *= _SURPRISE
        rivals.append((hand, rng.choices(list(STYLES), weights)[0], sum(weights)))
    return rivals


def _without(hand: Hand, card: int) -> Hand:
    index = hand.index(card)
    return hand[:index] + hand[index + 1 :]


@lru_cache(maxsize=8192)
def _lead(hand: Hand, style: int, lacks: int) -> tuple[int, Hand]:
    card = lead(hand, style, lacks)
    return card, _without(hand, card)


@lru_cache(maxsize=8192)
def _reply(hand: Hand, style: int, led: int) -> tuple[tuple[bool, bool], Hand]:
    """Whether the rival wins and whether it follows suit, and what it has left."""
    card = reply(hand, style, led)
    return (beats(card, led), card % 4 == led % 4), _without(hand, card)


@lru_cache(maxsize=8192)
def _kind(led: int, hand: Hand) -> tuple[int, int, bool]:
    return led % 4, sum(beats(card, led) for card in hand), led in _SEVENS


@cache
def points(tricks: Tricks, sevens: int, combos: bool, gauge_resets: bool) -> int:
    """The round's points, below zero if they go to the rival."""
    won, bars = tricks[-1], 0
    for trick in tricks:
        bars = bars + 1 if trick == won else 0 if gauge_resets else max(bars - 1, 0)
    score = 2 * sevens or 1
    if combos:
        score += {5: score, 4: 2, 3: 1}.get(bars, tricks.count(won) == 1)
    return score if won else -score


class _Search:
    """Each method gives the bot's points summed over the rivals by weight, if it plays best from there."""

    def __init__(self, combos: bool, gauge_resets: bool) -> None:
        self.scoring = combos, gauge_resets

    def leading(
        self, card: int, hand: Hand, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: int
    ) -> float:
        # Only who won, and whether the suit was followed, splits the rivals. Finer splits would leave
        # one rival in each group, and the bot would plan as if it saw that hand.
        groups: defaultdict[tuple[bool, bool], list[Rival]] = defaultdict(list)
        for theirs, style, weight in rivals:
            result, rest = _reply(theirs, style, card)
            groups[result].append((rest, style, weight))
        hand, sevens = _without(hand, card), sevens + 1 if card in _SEVENS else 0
        total = 0.0
        for (lost, _), group in groups.items():
            total += self._next_trick(hand, group, (*tricks, not lost), 0 if lost else sevens, lacks)
        return total

    def replying(
        self, card: int, led: int, hand: Hand, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: int
    ) -> float:
        won = beats(card, led)
        sevens = sevens + 1 if led in _SEVENS and not won else 0
        lacks |= (card % 4 != led % 4) << led % 4
        return self._next_trick(_without(hand, card), rivals, (*tricks, won), sevens, lacks)

    def _next_trick(self, hand: Hand, rivals: list[Rival], tricks: Tricks, sevens: int, lacks: int) -> float:
        if len(hand) == 1:
            return self._last_trick(hand[0], rivals, tricks, sevens)
        if tricks[-1]:
            return max([self.leading(card, hand, rivals, tricks, sevens, lacks) for card in hand])
        # Leads that the bot's hand cannot tell apart count as one, for the same reason as in `leading`.
        groups: dict[tuple[int, int, bool], tuple[int, list[Rival]]] = {}
        for theirs, style, weight in rivals:
            led, rest = _lead(theirs, style, lacks)
            groups.setdefault(_kind(led, hand), (led, []))[1].append((rest, style, weight))
        total = 0.0
        for led, group in groups.values():
            cards = playable(hand, led)
            total += max([self.replying(card, led, hand, group, tricks, sevens, lacks) for card in cards])
        return total

    def _last_trick(self, mine: int, rivals: list[Rival], tricks: Tricks, sevens: int) -> float:
        leads, total = tricks[-1], 0.0
        stolen = points((*tricks, not leads), 0, *self.scoring)
        kept = [points((*tricks, leads), count, *self.scoring) for count in (0, sevens + 1)]
        for (theirs,), _, weight in rivals:
            led, answer = (mine, theirs) if leads else (theirs, mine)
            total += weight * (stolen if beats(answer, led) else kept[led in _SEVENS])
        return total
