"""Observations as they go out to a caller: with their explanation, which a bot's observation lacks."""

from cardhall.engine.events import Log
from cardhall.engine.explaining.explain import explain
from cardhall.engine.state import State
from cardhall.engine.views import observe
from cardhall.serialization.codec import to_fields
from cardhall.v1 import state_pb2


def observation_message(
    state: State, seat: int | None, log: Log | None = None, since: int = 0
) -> state_pb2.Observation:
    fields = to_fields(observe(state, seat, log, since))
    if explanation := explain(state, log, since):
        fields["explanation"] = to_fields(explanation)
    return state_pb2.Observation(**fields)
