"""Which moves some cards of a hand make, or else why they make none, so that a page need know no rule."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cardhall.engine.cards import ALL_CARDS, JOKER, Card, card_set, names, read_card_or_joker
from cardhall.engine.errors import GameError, IllegalMove, InvalidHand, quote
from cardhall.engine.games import GAMES
from cardhall.engine.inputs.sampling import sample
from cardhall.engine.moves import Takes
from cardhall.engine.play import check_move, legal
from cardhall.engine.rummy.melding import Meld, MeldingRound
from cardhall.engine.rummy.melds import AS_JOKER, extensions, in_order, melds_in
from cardhall.engine.state import State, Value
from cardhall.engine.views import Observation

_WITHOUT_CARDS_OF_THE_HAND = (Takes.NOTHING, Takes.NUMBER, Takes.CARD_IN_PILE)
# Another reading of the same cards may have come closer, and then its refusal says more.
_FAR_OFF = ("not-a-meld", "does-not-fit")


class Attempt(Value, frozen=True):
    """One way to use the cards. It has either moves, or a rule and a message."""

    verb: str
    moves: tuple[str, ...]
    rule: str
    message: str
    meld: int | None = None


def attempts(observation: Observation, cards: Sequence[str]) -> tuple[Attempt, ...]:
    """For each verb that takes cards from the hand, those of the legal moves first. The seat must be to move.

    The moves are tried in a state that is made up to fit the observation, so they can betray no hidden card.
    """
    state, seat = sample(observation, seed="0")[0], observation.view.seat
    assert seat is not None
    hand = observation.view.hand
    selected = _checked(cards, hand)
    listed = [re.split("([ ,])", move) for move in legal(state, seat)]
    # A plug-in that reads its moves in its own way has only its legal moves to go by.
    takes: dict[str, Takes] = getattr(GAMES[state.game].read, "verbs", {})
    with_cards = [words for words in listed if any(word in hand for word in words)]
    verbs = dict.fromkeys([*(words[0] for words in with_cards), *takes])
    found: list[Attempt] = []
    for verb in (verb for verb in verbs if takes.get(verb) not in _WITHOUT_CARDS_OF_THE_HAND):
        if verb == "layoff" and isinstance(state.table, MeldingRound):
            found += _layoffs(state, seat, selected)
        elif verb == "meld" and isinstance(state.table, MeldingRound):
            none = IllegalMove("those cards make neither a set nor a run", rule="not-a-meld")
            found.append(_attempt(state, seat, verb, _melds(selected), none))
        else:
            models = [words for words in with_cards if words[0] == verb]
            texts = _like(models, hand, selected) or _plainly(verb, takes.get(verb), selected)
            found.append(_attempt(state, seat, verb, texts, _wrong_number(verb, selected)))
    return tuple(found)


def _checked(cards: Sequence[str], hand: Sequence[Card]) -> list[Card]:
    if not 1 <= len(cards) <= len(hand):
        raise InvalidHand(f"select from 1 to {len(hand)} cards of the hand")
    selected = [read_card_or_joker(card) or card for card in cards]
    for card in Counter(selected) - Counter(hand):
        raise InvalidHand(f"the hand has fewer of {quote(card)} than are selected")
    return selected


def _attempt(
    state: State, seat: int, verb: str, texts: Iterable[str], otherwise: GameError, meld: int | None = None
) -> Attempt:
    """`otherwise` is the refusal if there is no text to try."""
    moves, refusals = [], []
    for text in texts:
        try:
            moves.append(check_move(state, seat, text))
        except GameError as error:
            refusals.append(error)
    if moves:
        return Attempt(verb, tuple(dict.fromkeys(moves)), "", "", meld)
    refusal = min(refusals, key=lambda error: error.rule in _FAR_OFF, default=otherwise)
    return Attempt(verb, (), refusal.rule, str(refusal), meld)


def _wrong_number(verb: str, selected: list[Card]) -> IllegalMove:
    many = "one card" if len(selected) == 1 else f"{len(selected)} cards at once"
    return IllegalMove(f"you cannot {verb} {many}", rule="number-of-cards")


def _like(models: list[list[str]], hand: Sequence[Card], selected: list[Card]) -> list[str]:
    """The legal moves with just these cards. If there is none, one with these cards in place of its own."""
    own = [[word for word in words if word in hand] for words in models]
    if same := ["".join(words) for words, cards in zip(models, own) if sorted(cards) == sorted(selected)]:
        return same
    model = next((words for words, cards in zip(models, own) if len(cards) == len(selected)), None)
    left = iter(selected)
    return ["".join(next(left) if word in hand else word for word in model)] if model else []


def _plainly(verb: str, takes: Takes | None, selected: list[Card]) -> list[str]:
    if takes is Takes.MELD or (takes and len(selected) == 1):
        return [f"{verb} {','.join(selected)}{' 0' * (takes is Takes.CARD_AND_NUMBER)}"]
    return []


def _melds(selected: list[Card]) -> Iterator[str]:
    """The cards as a meld, once for each set or run that their jokers could fill."""
    real = [card for card in selected if card != JOKER]
    if real == selected:
        yield f"meld {','.join(selected)}"
        return
    held = card_set(real)
    for meld in melds_in(ALL_CARDS, ace_high=True):
        if meld.bit_count() == len(selected) and meld & held == held:
            yield f"meld {','.join(card if card in real else AS_JOKER[card] for card in in_order(meld))}"


def _layoffs(state: State, seat: int, selected: list[Card]) -> list[Attempt]:
    """On any meld, and then on each."""
    melds: tuple[Meld, ...] = state.table.melds
    numbers = range(len(melds))
    if len(selected) > 1:
        one = IllegalMove("lay off one card at a time", rule="number-of-cards")
        return [_attempt(state, seat, "layoff", [], one, number) for number in (None, *numbers)]
    [card] = selected
    texts = [[f"layoff {laid} {number}" for laid in _laid_on(melds[number], card)] for number in numbers]
    full = IllegalMove("that meld has no room for another card", rule="does-not-fit")
    each = [_attempt(state, seat, "layoff", texts[number], full, number) for number in numbers]
    none = IllegalMove("there is no meld on the table", rule="no-such-meld")
    anywhere = _attempt(state, seat, "layoff", [text for some in texts for text in some], none)
    if melds and anywhere.rule in ("does-not-fit", "no-such-meld"):
        anywhere = Attempt("layoff", (), "does-not-fit", f"{card} fits no meld on the table")
    return [anywhere, *each]


def _laid_on(meld: Meld, card: Card) -> list[Card]:
    return [AS_JOKER[face] for face in names(extensions(meld.cards, True))] if card == JOKER else [card]
