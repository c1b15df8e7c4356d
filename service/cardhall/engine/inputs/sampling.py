"""From one seat's observation, whole states that the seat could not tell from the real one."""

from random import Random

from msgspec.structs import replace

from cardhall.engine.cards import card_set, names
from cardhall.engine.errors import GameError, InvalidState, require
from cardhall.engine.games import AnyGame, View
from cardhall.engine.inputs.validation import check_state, rules_of
from cardhall.engine.options import resolve
from cardhall.engine.play import checked_seed, table_size
from cardhall.engine.state import FORMAT_VERSION, SeatMove, State
from cardhall.engine.views import Observation, observe


def sample(observation: Observation, count: int = 1, seed: str | None = None) -> list[State]:
    """States that the seat could not tell from the true one, each with a new seed.

    The same `seed` gives the same states.
    """
    rng = Random(None if seed is None else checked_seed(seed))
    view = checked_observation(observation).view
    rules = rules_of(view.game)
    return [_sample(rules, view, rng) for _ in range(count)]


def checked_observation(observation: Observation) -> Observation:
    """An observation from outside, as the engine would give it. It is sound if a valid state gives it."""
    view = observation.view
    rules = rules_of(view.game)
    try:
        options = resolve(rules.id, rules.options, view.options)
        players = table_size(rules, len(view.scores), options)
    except GameError as error:
        raise InvalidState(f"the view is wrong: {error}") from None
    require(options == view.options, "the view lacks an option")
    require(view.seat in (None, *range(players)), "the view's seat is out of range")
    require(len(view.hand_sizes) == players, "the view must have a hand size for each seat")
    pack = rules.pack(options)
    require(all(0 <= size <= len(pack) for size in view.hand_sizes), "a hand size is out of range")
    require(getattr(view, rules.field) is not None, f"the view lacks its {rules.field} part")
    require(not card_set(view.hand) & ~card_set(pack), "the hand has a card too many for the pack")
    view = replace(view, options=options, hand=names(card_set(view.hand)))
    try:
        state = _sample(rules, view, Random(0))
    except LookupError:
        # Sampling trusts the view. Rather than check each seat and card twice, we let it stumble.
        raise InvalidState("the view names a seat or a card that cannot be there") from None
    check_state(state)
    own = observe(state, view.seat)
    require(own.view == view, "the view contradicts itself")
    require(not observation.legal or set(observation.legal) == set(own.legal), "legal does not fit the view")
    return replace(own, events=observation.events)


def _sample(rules: AnyGame, view: View, rng: Random) -> State:
    table = rules.sample(view, view.plugin.data if view.plugin else getattr(view, rules.field), rng)
    held = tuple(
        SeatMove(
            seat,
            view.held_move or "" if seat == view.seat else rng.choice(rules.legal(table, seat, view.options)),
        )
        for seat in rules.acting(table)
        if seat not in view.acting_seats
    )
    return State(
        format_version=FORMAT_VERSION,
        game=view.game,
        options=view.options,
        seed=f"{rng.getrandbits(128):032x}",
        deals=(),
        step=view.step,
        round=view.round,
        dealer=view.dealer,
        scores=view.scores,
        rounds_won=view.rounds_won,
        acting_seats=view.acting_seats,
        held_moves=held,
        table=table,
        last_round=view.last_round,
        outcome=view.outcome,
    )
