"""Change what a seat cannot know, and demand that all it is told stays the same."""

import re
from collections import Counter
from collections.abc import Iterable
from random import Random

from msgspec import json
from msgspec.structs import replace

import cardhall
from cardhall.engine.cards import Card, names
from cardhall.engine.dealing import Deal, PreparedHand, deal_out, shuffle
from cardhall.engine.games import GAMES
from cardhall.engine.options import FrozenOptions
from cardhall.engine.state import SeatMove, Start, State
from cardhall.testing.hidden import Hidden, disguise, hidden_cards, swapped, swaps


def demand(condition: object, otherwise: str) -> None:
    if not condition:
        raise AssertionError(otherwise)


def answer(state: State, seat: int, move: str) -> object:
    try:
        return cardhall.check_move(state, seat, move)
    except cardhall.GameError as error:
        return error.reason, error.rule, str(error)


def check_position(
    state: State, viewer: int | None, hidden: list[Hidden], attempts: Iterable[str], rng: Random
) -> None:
    """The view, its explanation, the legal moves, and the answer to each attempted move."""
    twin = disguise(state, swaps(hidden, viewer, rng), rng)
    for field in GAMES[state.game].face_down:  # Nobody knows where in a pile a card that was turned up lies.
        if isinstance(pile := getattr(twin.table, field), tuple) and all(type(card) is str for card in pile):
            twin = replace(twin, table=replace(twin.table, **{field: tuple(rng.sample(pile, len(pile)))}))
    twin = _with_other_held_moves(twin, viewer, rng)
    _compare("the observation leaks", viewer, (state, None), (twin, None))
    if viewer is not None:
        for move in attempts:
            same = answer(state, viewer, move) == answer(twin, viewer, move)
            demand(same, f"an error leaks: the answer to seat {viewer}'s {move!r} depends on hidden cards")


def check_events(
    state: State, seat: int, move: str, viewer: int | None, hidden: list[Hidden], rng: Random
) -> None:
    """The events of one move and their explanation, with all changed that is still hidden after it."""
    # As the last round, so that no new deal follows.
    state = replace(state, options=FrozenOptions({**state.options, "max_rounds": state.round}))
    log, twin_log = cardhall.Log(), cardhall.Log()
    after = cardhall.apply(state, seat, move, log)

    def unknown(cards: list[Hidden]) -> Counter[tuple[Card, int]]:
        return Counter((each.card, each.shuffle) for each in cards if each.place != viewer)

    learnt = {card for card, _ in unknown(hidden) - unknown(hidden_cards(after, hidden))}
    changes = swaps([each for each in hidden if each.card not in learnt], viewer, rng)
    twin = disguise(state, changes, rng)
    if after.held_moves:
        twin = _with_other_held_moves(twin, viewer, rng)
        move = move if seat == viewer else rng.choice(cardhall.legal(twin, seat))
    else:
        *held, (_, move) = (
            (mover, _respelt(text, changes[mover], names(state.table.hands[mover])))
            for mover, text in [*((each.seat, each.move) for each in state.held_moves), (seat, move)]
        )
        twin = replace(twin, held_moves=tuple(SeatMove(*each) for each in held))
        for mover, text in *held, (seat, move):
            if text not in GAMES[state.game].legal(twin.table, mover, state.options):
                # Failing to follow suit, or digging, rightly tells something about a hand.
                demand(
                    mover != viewer, f"the legal moves leak: those of seat {viewer} depend on hidden cards"
                )
                return
    _compare("the events leak", viewer, (after, log), (cardhall.apply(twin, seat, move, twin_log), twin_log))


def check_deal(state: State, viewer: int | None, rng: Random) -> None:
    """The events of the deal that gave this state."""
    game, players = GAMES[state.game], len(state.scores)
    pack = shuffle(game.pack(state.options), state.seed, state.round, "deal")
    hands, rest = deal_out(pack, players, game.seating(state.options)[players], None)
    own = () if viewer is None else names(hands[viewer])
    hidden = {each.card for each in hidden_cards(state) if each.place != viewer} - {*own}
    free = [card for card in pack if card in hidden]
    rng.shuffle(free)

    def redealt(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(free.pop() if card in hidden else card for card in cards)

    deal = Deal(tuple(PreparedHand(redealt(names(hand))) for hand in hands), redealt(rest))
    start, ends = Start(state.round, state.scores, state.rounds_won, state.dealer), []
    for seed, deals in (state.seed, ()), (f"other {rng.random()}", (deal,)):
        log = cardhall.Log()
        dealt = cardhall.start(
            game.id, players=players, options=state.options, seed=seed, deals=deals, start=start, log=log
        )
        ends.append((dealt, log))
    _compare("the deal leaks", viewer, *ends)


def _respelt(move: str, changes: dict[Card, list[Card]], hand: tuple[Card, ...]) -> str:
    """The same move in the twin, where a card that it puts face down has another name.

    With two packs, the hand may also have a copy that everybody knows of. The move is then of that copy.
    """
    own = {card: [*others] for card, others in changes.items() if len(others) == hand.count(card)}
    return re.sub(r"\w+", lambda word: swapped(word[0], own), move)


def _with_other_held_moves(state: State, viewer: int | None, rng: Random) -> State:
    free = replace(state, acting_seats=tuple(range(len(state.scores))))
    held = [
        each if each.seat == viewer else SeatMove(each.seat, rng.choice(cardhall.legal(free, each.seat)))
        for each in state.held_moves
    ]
    return replace(state, held_moves=tuple(held))


def _compare(leak: str, viewer: int | None, *ends: tuple[State, cardhall.Log | None]) -> None:
    one, other = (
        json.encode([cardhall.observe(state, viewer, log), cardhall.explain(state, log)]).decode()
        for state, log in ends
    )
    if one != other:
        at = next(at for at, (this, that) in enumerate(zip(one, other)) if this != that)
        around, who = slice(max(at - 60, 0), at + 30), "a spectator" if viewer is None else f"seat {viewer}"
        raise AssertionError(
            f"{leak}: {who} is told\n  …{one[around]}…\n"
            f"and, with only hidden cards changed,\n  …{other[around]}…"
        )
