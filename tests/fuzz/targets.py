"""What is fuzzed. Input may be refused; any other exception would have been the caller's INTERNAL."""

from contextlib import suppress
from functools import cache
from random import Random

from google.protobuf.message_factory import GetMessageClass

import cardhall
from cardhall import GameError
from cardhall.engine.games import GAMES
from cardhall.engine.inputs.sampling import checked_observation
from cardhall.serialization.codec import to_message
from cardhall.serialization.states import read_observation, read_state
from cardhall.serialization.wire import JSON, PROTOBUF
from cardhall.server.calls import SERVICE, Calls, HouseBots
from cardhall.server.errors import RefusedMove
from cardhall_bots import house, luck
from tests.engine.playing import HOUSE_TABLES, steps
from tests.fuzz.forging import Choices, forge
from tests.server.games import TABLES, play

WIRES = (PROTOBUF, JSON)
CALLS = Calls(HouseBots(house.LEVELS, house.choose, luck.in_detail))


def call(name, **fields):
    method = SERVICE.methods_by_name[name]
    return getattr(CALLS, name)(GetMessageClass(method.input_type)(**fields))


@cache
def real_states():
    games = [[state for state, _, _ in play(*table)] for table in TABLES]
    for game, players, options in HOUSE_TABLES:
        start = cardhall.start(game, players=players, options=options | {"max_rounds": 1}, seed="fuzz")
        games.append([after for *_, after in steps(start, Random(0))])
    return [state for states in games for state in states[:: -max(1, len(states) // 40)]]


def move(data):
    """A move is taken exactly when CheckMove says so, and its own spelling means the same."""
    choices = Choices(data)
    state = choices.pick(real_states())
    seat, text = choices.pick(state.acting_seats or (0,)), choices.left.decode(errors="replace")
    try:
        spelt = cardhall.check_move(state, seat, text)
    except GameError:
        with suppress(GameError):
            cardhall.apply(state, seat, text)
            raise AssertionError("a refused move was taken") from None
    else:
        assert cardhall.apply(state, seat, text) == cardhall.apply(state, seat, spelt)


def state(data):
    choices = Choices(data)
    play_on(forge(to_message(choices.pick(real_states())), choices))


def play_on(message):
    """From a state that passes the check, the game goes on, through states that pass it too."""
    try:
        state = read_state(message)
    except GameError:
        return
    rng = Random(0)
    for seat in (None, *state.acting_seats[:1]):
        use_observation(call("Observe", state=message, seat=seat).observation)
    for _ in range(12):
        if state.acting_seats and state.step < 500_000_000:
            seat = rng.choice(state.acting_seats)
            moves = [{"seat": seat, "move": rng.choice(cardhall.legal(state, seat))}]
            message = call("ApplyMoves", state=message, moves=moves).position.state
            state = read_state(message)


def observation(data):
    choices = Choices(data)
    state = choices.pick(real_states())
    seat = choices.pick((*state.acting_seats, 0, None))
    use_observation(forge(to_message(cardhall.observe(state, seat)), choices))


def use_observation(message):
    """An observation that passes the check gives legal moves, and valid states with the same view."""
    try:
        seen = checked_observation(read_observation(message))
    except GameError:
        return
    for level in house.LEVELS if seen.legal else ():
        assert call("SuggestMove", observation=message, bot=level).move in seen.legal
    assert len(call("PlayOut", observation=message, count=2, max_moves=5).results) == 2
    for sampled in call("SampleStates", observation=message, count=3, seed="1").states:
        assert cardhall.view(read_state(sampled), seen.view.seat) == seen.view


def request(data):
    """Any bytes, to any call, as protobuf or as JSON."""
    choices = Choices(data)
    method, wire = choices.pick(SERVICE.methods), choices.pick(WIRES)
    with suppress(GameError, RefusedMove):
        message = wire.read(GetMessageClass(method.input_type), choices.left)
        wire.write(getattr(CALLS, method.name)(message))


def first_inputs(target):
    """Where the fuzzer starts from."""
    for index, state in list(enumerate(real_states()))[::7]:
        seat = (*state.acting_seats, 0)[0]
        text = (*cardhall.legal(state, seat), "knock KD 4H,5H,6H 10s,10c,10d")[0]
        if target is not request:
            yield index.to_bytes(2) + (b"\0" + text.encode() if target is move else b"")
        elif index % 5 == 0:
            fields = {
                "game": state.game,
                "options": {option.name: option.default for option in GAMES[state.game].options},
                "deals": [{"hands": [{"cards": ["7H"]}], "rest": ["KS"]}],
                "state": to_message(state),
                "observation": to_message(cardhall.observe(state, seat)),
                "start": {"round": 2, "scores": state.scores},
                "cards": cardhall.view(state, seat).hand,
                "seat": seat,
                "move": text,
                "moves": [{"seat": seat, "move": text}],
                "requests": [{"state": to_message(state)}],
            }
            for number, method in enumerate(SERVICE.methods):
                known = method.input_type.fields_by_name
                message = GetMessageClass(method.input_type)(**{k: fields[k] for k in fields if k in known})
                for index, wire in enumerate(WIRES):
                    yield bytes([number, index]) + wire.write(message)


TARGETS = {target.__name__: target for target in (move, state, observation, request)}
