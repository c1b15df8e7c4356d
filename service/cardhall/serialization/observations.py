"""Observations as they go out to a caller: with their explanation, which a bot's observation lacks."""

from typing import Any

from cardhall.engine.events import Log
from cardhall.engine.explaining.explain import explain
from cardhall.engine.play import legal
from cardhall.engine.state import State
from cardhall.engine.views import observe, own_part
from cardhall.serialization.codec import to_fields
from cardhall.v1 import service_pb2, state_pb2


def observation_fields(state: State, seat: int | None, log: Log | None = None, since: int = 0) -> Any:
    fields = to_fields(observe(state, seat, log, since))
    if explanation := explain(state, log, since):
        fields["explanation"] = to_fields(explanation)
    return fields


def observation_message(
    state: State, seat: int | None, log: Log | None = None, since: int = 0
) -> state_pb2.Observation:
    return state_pb2.Observation(**observation_fields(state, seat, log, since))


def add_seats(position: service_pb2.Position, state: State, log: Log) -> None:
    """Gives each seat's observation to a position that has the spectator's.

    Conversion is most of a call's cost, so each is a copy of the spectator's, with its own part added.
    """
    spectator, observations, public_events = position.spectator, position.observations, log.seen_by(None)
    for seat in range(len(state.scores)):
        own = observations.add()
        own.CopyFrom(spectator)
        view = own.view
        view.seat = seat
        hand, held_move = own_part(state, seat)
        view.hand.extend(hand)
        if held_move:
            view.held_move = held_move
        if moves := legal(state, seat):
            own.legal.extend(moves)
        if (events := log.seen_by(seat)) != public_events:
            own.ClearField("events")
            for event in events:
                own.events.add(**to_fields(event))
