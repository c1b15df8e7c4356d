"""The one door to a seat. A view is built from what the seat may see, never by blanking a state."""

from cardhall.engine.cards import names
from cardhall.engine.events import Event, Log
from cardhall.engine.games import GAMES, View
from cardhall.engine.play import check_seat, legal
from cardhall.engine.state import CommonView, PluginView, State, Value

_PARTS = View.__struct_fields__[len(CommonView.__struct_fields__) :]
# The unset parts that come before each game's own. To pass that by name would double the cost of a View.
_UNSET = {game.id: (None,) * _PARTS.index(game.field) for game in GAMES.values()}
_UNSET_FOR_PLUGIN = (None,) * _PARTS.index("plugin")


class Observation(Value, frozen=True):
    view: View
    events: tuple[Event, ...]
    legal: tuple[str, ...]


def view(state: State, seat: int | None) -> View:
    """What the seat, or with None a spectator, sees and recalls."""
    hands = state.table.hands
    hand: tuple[str, ...] = ()
    held_move = None
    if seat is not None:
        if seat not in state.acting_seats:
            check_seat(state, seat)
        hand = names(hands[seat])  # As `own_part` does, but without the cost of a call at every move.
        for held in state.held_moves:
            if held.seat == seat:
                held_move = held.move
    rules = GAMES[state.game]
    shown = rules.show(state.table, state.options)
    if rules.view_type is None:
        parts = (*_UNSET[state.game], shown)
    else:
        parts = (*_UNSET_FOR_PLUGIN, PluginView(shown, rules.piles(shown)))
    return View(
        state.game,
        state.options,
        state.step,
        state.round,
        state.dealer,
        state.scores,
        state.rounds_won,
        state.acting_seats,
        hand,
        # Two seats are the usual case, and `map` would add a fiftieth to a quick move in the runner.
        (hands[0].bit_count(), hands[1].bit_count()) if len(hands) == 2 else tuple(map(int.bit_count, hands)),
        seat,
        held_move,
        state.last_round,
        state.outcome,
        *parts,
    )


def own_part(state: State, seat: int) -> tuple[tuple[str, ...], str | None]:
    """The hand and the held move, which are all that a seat's view shows beyond a spectator's."""
    held_move = None
    for held in state.held_moves:
        if held.seat == seat:
            held_move = held.move
    return names(state.table.hands[seat]), held_move


def observe(state: State, seat: int | None, log: Log | None = None, since: int = 0) -> Observation:
    """The seat's view and legal moves, and the events that it saw in `log` from `since` on."""
    return Observation(
        view(state, seat),
        () if log is None else log.seen_by(seat, since),
        () if seat is None else legal(state, seat),
    )
