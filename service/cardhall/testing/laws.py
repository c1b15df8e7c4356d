"""What holds in every game, at every step. A law raises an exception if it is broken."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, permutations
from random import Random
from typing import NamedTuple

import msgspec
from google.protobuf import json_format

import cardhall
from cardhall.engine.games import GAMES
from cardhall.engine.games.places import all_cards
from cardhall.engine.inputs.sampling import checked_observation
from cardhall.engine.state import State
from cardhall.serialization.codec import from_message, to_message
from cardhall.serialization.generic import plain_data
from cardhall.serialization.states import read_observation, read_state
from cardhall.serialization.wire import JSON
from cardhall.testing import secrecy
from cardhall.testing.hidden import Hidden
from cardhall.testing.secrecy import demand


class Position(NamedTuple):
    state: State
    move: tuple[int, str] | None  # The seat that moves next, and its move.
    hidden: list[Hidden]
    is_new_deal: bool
    attempts: Callable[[State], Sequence[str]]  # Moves to try, legal or not.
    play_out: Callable[[State], State]
    rng: Random

    def any_viewer(self) -> int | None:
        return self.rng.choice([None, *range(len(self.state.scores)), *self.state.acting_seats[:1]])


Law = Callable[[Position], None]


def every_card_is_in_one_place(at: Position) -> None:
    """The hands, `face_up` and `face_down` hold the pack exactly."""
    game = GAMES[at.state.game]
    cards, pack = all_cards(game, at.state.table), game.pack(at.state.options)
    if sorted(cards) != sorted(pack):
        for place in "hands", *game.face_up, *game.face_down:
            demand(
                not _has_list(getattr(at.state.table, place)),
                f"the field {place} has a list, where it needs a tuple",
            )
        lost, extra = Counter(pack) - Counter(cards), Counter(cards) - Counter(pack)
        faults = [
            f"{words} {' '.join(each)}"
            for words, each in (("lack", lost), ("have too many of", extra))
            if each
        ]
        raise AssertionError(f"hands, face_up and face_down {', and '.join(faults)}")


def _has_list(value: object) -> bool:
    parts = msgspec.structs.astuple(value) if isinstance(value, msgspec.Struct) else value
    return isinstance(parts, list) or (isinstance(parts, tuple) and any(map(_has_list, parts)))


def seats_that_act_have_moves(at: Position) -> None:
    """Some seat acts until the game is over, and each seat that acts has a move."""
    state = at.state
    demand(
        bool(state.acting_seats) == (state.outcome is None), "seats must act until the round's result, only"
    )
    for seat in state.acting_seats:
        legal = cardhall.legal(state, seat)
        demand(legal, f"seat {seat} acts, but has no legal move")
        demand(len(set(legal)) == len(legal), "a legal move is listed twice")


def states_survive_protobuf(at: Position) -> None:
    """A state comes back from protobuf unchanged, and passes `validate`."""
    message = to_message(at.state)
    opened = read_state(type(message).FromString(message.SerializeToString()))
    demand(opened == at.state, "the state comes back changed")


def states_survive_json(at: Position) -> None:
    """A state comes back from JSON unchanged."""
    message = to_message(at.state)
    text = json_format.MessageToJson(message, preserving_proto_field_name=True)
    for opened in json_format.Parse(text, type(message)()), JSON.read(type(message), JSON.write(message)):
        demand(from_message(State, opened) == at.state, "the state comes back changed")


def views_survive_protobuf(at: Position) -> None:
    """A view comes back from protobuf unchanged."""
    seen = cardhall.observe(at.state, at.any_viewer())
    message = to_message(seen)
    if seen.view.plugin:
        for_bots = msgspec.json.decode(msgspec.json.encode(seen.view.plugin.data))
        demand(
            plain_data(message.view.plugin.data) == for_bots, "a view must list cards by name, in no CardSet"
        )
    demand(read_observation(message) == seen, "the view comes back changed")


def only_listed_moves_apply(at: Position) -> None:
    """Each listed move applies, and moves like them that are not listed are refused with a rule."""
    state, attempts = at.state, at.attempts(at.state)
    kept = msgspec.json.encode(state, enc_hook=dict)
    for seat in range(len(state.scores)):
        legal = cardhall.legal(state, seat)
        others = (
            attempts if seat in state.acting_seats[:1] else at.rng.sample(attempts, min(len(attempts), 5))
        )
        for move in dict.fromkeys([*legal, *others]):
            log, answer = cardhall.Log(), secrecy.answer(state, seat, move)
            try:
                after = cardhall.apply(state, seat, move, log)
            except cardhall.GameError as error:
                demand(move not in legal and not log, f"{move!r} is listed as legal, but refused: {error}")
                demand(answer == (error.reason, error.rule, str(error)), f"only apply refuses {move!r}")
                demand(
                    bool(error.rule) == (error.reason == "ILLEGAL_MOVE"), f"{move!r} is refused by no rule"
                )
            else:
                demand(move in legal and answer == move, f"seat {seat} may {move!r}, which is not listed so")
                demand(log, f"no event tells of {move!r}")
                try:
                    every_card_is_in_one_place(at._replace(state=after))
                except AssertionError as error:
                    raise AssertionError(f"if seat {seat}'s next move is {move!r}, {error}") from None
    demand(msgspec.json.encode(state, enc_hook=dict) == kept, "a move changed the state that it was made in")


def order_changes_nothing(at: Position) -> None:
    """Moves that are made at once may arrive in any order."""
    if len(at.state.acting_seats) < 2:
        return
    moves = [(seat, at.rng.choice(cardhall.legal(at.state, seat))) for seat in at.state.acting_seats]
    ends = []
    for order in islice(permutations(moves), 120):
        end, log = at.state, cardhall.Log()
        for seat, move in order:
            demand(end.table == at.state.table, "a move reached the table before the others")
            end = cardhall.apply(end, seat, move, log)
        ends.append((end, [event for event in log.seen_by(0) if event.kind != "moved"]))
    demand(ends.count(ends[0]) == len(ends), "the same moves give different results")


def secrets_are_kept(at: Position) -> None:
    """If the cards that a seat cannot know change places, its view, events, moves and refusals stay the same.

    A card counts as known once it has lain in a `face_up` field, so the law cannot see through a wrong entry
    there. It also takes for a leak anything public that follows from a hidden card, such as giving the lead
    to whoever holds the two of clubs. Hearts plays that card at once, which shows it.
    """
    attempts = at.attempts(at.state)
    tried = at.rng.sample(attempts, min(len(attempts), 60))
    secrecy.check_position(at.state, at.any_viewer(), at.hidden, tried, at.rng)
    if at.move:
        secrecy.check_events(at.state, *at.move, at.any_viewer(), at.hidden, at.rng)
    if at.is_new_deal and GAMES[at.state.game].is_plugin:  # Sync'd shuffles again, and has a test of its own.
        secrecy.check_deal(at.state, at.any_viewer(), at.rng)


def samples_fit_their_view(at: Position) -> None:
    """A sample gives the same view, and can be played on."""
    seen = cardhall.observe(at.state, at.any_viewer())
    checked_observation(seen)
    (sample,) = cardhall.sample(seen, seed=str(at.rng.random()))
    for law in *CHEAP, states_survive_protobuf:
        law(at._replace(state=sample))
    demand(sample.seed != at.state.seed, "the sample has the real seed")
    demand(cardhall.observe(sample, seen.view.seat) == seen, "the sample gives another view")
    at.play_out(sample)


def house_bots_move_legally(at: Position) -> None:
    """Each house bot gives a legal move, and the same one for the same seed."""
    game = GAMES[at.state.game]
    for bot in filter(None, (game.simple, game.expert)):
        for seat in at.state.acting_seats:
            seen, seed = cardhall.observe(at.state, seat), at.rng.getrandbits(64)
            move = bot(seen, seed)
            demand(move in seen.legal, f"{move!r} is not among the legal moves of seat {seat}")
            demand(bot(seen, seed) == move, "the same observation and seed give different moves")


CHEAP: tuple[Law, ...] = (every_card_is_in_one_place, seats_that_act_have_moves, house_bots_move_legally)
COSTLY: tuple[Law, ...] = (
    only_listed_moves_apply,
    secrets_are_kept,
    states_survive_json,
    views_survive_protobuf,
    order_changes_nothing,
    samples_fit_their_view,
)
