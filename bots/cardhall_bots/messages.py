"""From the referee's JSON to the engine's own values, leaving out whatever a later version has added."""

from typing import Any

import msgspec
from msgspec.structs import replace

from cardhall.engine.events import Event
from cardhall.engine.games import GAMES
from cardhall.engine.options import FrozenOptions
from cardhall.engine.views import Observation


def observation_of(message: dict[str, Any]) -> Observation:
    # Options are declared as integers, which msgspec does not take true and false to be.
    view = message["view"]
    options, view["options"] = view["options"], {}
    if part := view.get("plugin"):
        part["data"] = msgspec.convert(part["data"], GAMES[view["game"]].view_type)
    if rules := GAMES[view["game"]] if part else GAMES.get(view["game"]):
        options = {option.name: options.get(option.name, option.default) for option in rules.options}
    observation = msgspec.convert(message, Observation)
    return replace(observation, view=replace(observation.view, options=FrozenOptions(options)))


def events_of(message: dict[str, Any]) -> tuple[Event, ...]:
    return tuple(msgspec.convert(event, Event) for event in message["events"])
