"""EngineService's calls, from a request message to its response. They know nothing of gRPC or HTTP."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message

from cardhall.engine.dealing import Deal
from cardhall.engine.errors import GameError, GameOver, InvalidSeat, InvalidState, NotYourTurn, quote, suggest
from cardhall.engine.events import Log
from cardhall.engine.explaining.arranging import arrange
from cardhall.engine.explaining.hints import explain_move
from cardhall.engine.explaining.selections import attempts
from cardhall.engine.games import all_games
from cardhall.engine.inputs.sampling import checked_observation, sample
from cardhall.engine.options import Option
from cardhall.engine.play import MAX_DEALS, apply, check_move, checked_seed, start
from cardhall.engine.record import Luck, Record
from cardhall.engine.state import SeatMove, Start, State
from cardhall.engine.views import Observation
from cardhall.serialization.codec import from_message, missing_seat, read_options, to_fields
from cardhall.serialization.observations import add_seats, observation_fields
from cardhall.serialization.states import read_observation, read_state, read_states
from cardhall.serialization.wire import InvalidRequest
from cardhall.server import play_outs
from cardhall.server.errors import RefusedMove, UnknownBot, describe
from cardhall.server.limits import (
    MAX_BATCH,
    MAX_BATCH_DEALS,
    MAX_LUCK_MOVES,
    MAX_LUCK_ROUNDS,
    MAX_MOVES,
    MAX_SAMPLES,
    at_most,
)
from cardhall.v1 import service_pb2 as pb
from cardhall.v1.state_pb2 import GameState
from cardhall.v1.state_pb2 import Observation as ObservationMessage

SERVICE = pb.DESCRIPTOR.services_by_name["EngineService"]
# With no more than these, a call takes a few milliseconds at most.
_FEW_MOVES_OR_DEALS, _FEW_CARDS = 32, 14

Answer = TypeVar("Answer", pb.StartGameResponse, pb.ApplyMovesResponse, pb.BatchResult)


class HouseBots(NamedTuple):
    """The server does not import the bots: the command hands them over."""

    levels: tuple[str, ...]
    choose: Callable[[str, Observation, int], str]
    judge_luck: Callable[[Record], Luck]


class Calls:
    """Each method has the name of its RPC, and raises a GameError or a RefusedMove to refuse."""

    def __init__(self, bots: HouseBots) -> None:
        self._bots = bots

    def ListGames(self, request: pb.ListGamesRequest) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(
            games=[
                pb.GameInfo(
                    id=game.id,
                    name=game.name,
                    table_sizes=sorted(game.hand_sizes),
                    options=map(_option_info, game.options),
                    plugin_version=game.version if game.is_plugin else None,
                )
                for game in all_games()[0]
            ]
        )

    def StartGame(self, request: pb.StartGameRequest) -> pb.StartGameResponse:
        log = Log()
        state = start(
            request.game,
            players=request.players if request.HasField("players") else None,
            options=read_options(request.options),
            seed=request.seed if request.HasField("seed") else None,
            # One deal too many is enough for the engine to refuse them.
            deals=[from_message(Deal, deal) for deal in request.deals[: MAX_DEALS + 1]],
            start=from_message(Start, request.start) if request.HasField("start") else None,
            log=log,
        )
        return _answer(pb.StartGameResponse, state, log)

    def ApplyMoves(self, request: pb.ApplyMovesRequest) -> pb.ApplyMovesResponse:
        at_most(MAX_MOVES, len(request.moves), "moves")
        return _answer(pb.ApplyMovesResponse, *_play(read_state(request.state), request))

    def BatchApplyMoves(self, request: pb.BatchApplyMovesRequest) -> pb.BatchApplyMovesResponse:
        at_most(MAX_BATCH, len(request.requests), "items")
        items = request.requests[:]
        at_most(MAX_MOVES, sum([len(item.moves) for item in items]), "moves")
        at_most(MAX_BATCH_DEALS, sum([len(item.state.deals) for item in items]), "prepared deals")
        # Stage by stage, for the reason that `read_states` gives.
        played = list(map(_play_item, read_states([item.state for item in items]), items))
        response = pb.BatchApplyMovesResponse()
        for each in played:
            if isinstance(each, pb.Error):
                response.results.add(error=each)
            else:
                _answer(response.results.add, *each)
        return response

    def CheckMove(self, request: pb.CheckMoveRequest) -> pb.CheckMoveResponse:
        state = read_state(request.state)
        if not request.HasField("seat"):
            raise missing_seat()
        try:
            check_move(state, request.seat, request.move)
        except GameError as error:
            return pb.CheckMoveResponse(reason=error.reason, rule=error.rule, message=str(error))
        return pb.CheckMoveResponse(legal=True)

    def CheckSelection(self, request: pb.CheckSelectionRequest) -> pb.CheckSelectionResponse:
        found = attempts(_of_a_mover(request.observation), request.cards)
        return pb.CheckSelectionResponse(attempts=map(to_fields, found))

    def Observe(self, request: pb.ObserveRequest) -> pb.ObserveResponse:
        seat = request.seat if request.HasField("seat") else None
        return pb.ObserveResponse(observation=observation_fields(read_state(request.state), seat))

    def SuggestMove(self, request: pb.SuggestMoveRequest) -> pb.SuggestMoveResponse:
        level = self._level(request.bot)
        observation = _of_a_mover(request.observation)
        move = self._bots.choose(level, observation, request.bot_seed)
        return pb.SuggestMoveResponse(move=move, why=to_fields(explain_move(observation, move)))

    def SampleStates(self, request: pb.SampleStatesRequest) -> pb.SampleStatesResponse:
        count = _sample_count(request)
        seed = request.seed if request.HasField("seed") else None
        states = sample(read_observation(request.observation), count, seed)
        return pb.SampleStatesResponse(states=map(to_fields, states))

    def ArrangeHand(self, request: pb.ArrangeHandRequest) -> pb.ArrangeHandResponse:
        return pb.ArrangeHandResponse(
            **to_fields(arrange(request.game, request.cards, read_options(request.options)))
        )

    def PlayOut(self, request: pb.PlayOutRequest) -> pb.PlayOutResponse:
        level = self._level(request.bot)
        seed = checked_seed(request.seed) if request.HasField("seed") else "0"
        is_sampled = request.HasField("observation")
        if is_sampled and request.states:
            raise InvalidRequest("give either states or an observation, not both")
        if request.HasField("count") and not is_sampled:
            raise InvalidRequest("count is the number of samples, and needs an observation")
        if request.first_moves and not (is_sampled or request.states):
            raise InvalidRequest("first_moves need states or an observation to be made in")
        count = _sample_count(request) if is_sampled else len(request.states)
        max_moves = play_outs.checked_max_moves(request, level, count)
        if is_sampled:
            states = sample(read_observation(request.observation), count, seed)
        else:
            states = _read_states(request.states)
        first_moves = [from_message(SeatMove, move) for move in request.first_moves]
        choose = partial(self._bots.choose, level)
        return play_outs.play_out(states, first_moves, choose, seed, request.round_only, max_moves)

    def JudgeLuck(self, request: pb.JudgeLuckRequest) -> pb.JudgeLuckResponse:
        at_most(MAX_LUCK_MOVES, len(request.record.moves), "moves")
        at_most(MAX_DEALS, len(request.record.deals), "prepared deals")
        record = from_message(Record, request.record)
        first = state = record.first_state()
        for index, move in enumerate(record.moves):
            try:
                state = apply(state, move.seat, move.move)
            except GameError as error:
                raise RefusedMove(error, index) from None
        at_most(MAX_LUCK_ROUNDS, state.round - first.round + 1, "rounds")
        return pb.JudgeLuckResponse(luck=to_fields(self._bots.judge_luck(record)))

    def _level(self, bot: str) -> str:
        level = bot.removeprefix("house:") or "simple"
        if level not in self._bots.levels:
            raise UnknownBot(f"there is no house bot {quote(level)}; {suggest(level, self._bots.levels)}")
        return level


def is_small(request: Message) -> bool:
    """Whether the call is sure to be quick. One in which a bot thinks never is."""
    match request:
        case pb.ApplyMovesRequest():
            return len(request.moves) + len(request.state.deals) <= _FEW_MOVES_OR_DEALS
        case pb.CheckMoveRequest() | pb.ObserveRequest():
            return len(request.state.deals) <= _FEW_MOVES_OR_DEALS
        case pb.StartGameRequest():
            return len(request.deals) <= _FEW_MOVES_OR_DEALS
        case pb.ArrangeHandRequest():
            return len(request.cards) <= _FEW_CARDS
    return isinstance(request, pb.ListGamesRequest)


def _of_a_mover(message: ObservationMessage) -> Observation:
    observation = checked_observation(read_observation(message))
    view = observation.view
    if view.seat is None:
        raise InvalidSeat("a spectator has no moves; send the observation of a seat")
    if view.outcome:
        raise GameOver("the game is over")
    if not observation.legal:
        raise NotYourTurn(f"seat {view.seat} may not move now")
    return observation


def _sample_count(request: pb.SampleStatesRequest | pb.PlayOutRequest) -> int:
    count = request.count if request.HasField("count") else 1
    if count < 1:
        raise InvalidRequest(f"count must be at least 1, not {count}")
    at_most(MAX_SAMPLES, count, "samples")
    return count


def _read_states(messages: Sequence[GameState]) -> list[State]:
    at_most(MAX_BATCH, len(messages), "states")
    at_most(MAX_BATCH_DEALS, sum([len(each.deals) for each in messages]), "prepared deals")
    states = []
    for index, message in enumerate(messages):
        try:
            states.append(read_state(message))
        except InvalidState as error:
            raise InvalidState(f"states[{index}]: {error}") from None
    return states


def _option_info(option: Option) -> pb.OptionInfo:
    return pb.OptionInfo(
        name=option.name,
        about=option.about,
        kind="switch" if option.is_switch else "number",
        default=int(option.default),
        min=option.least,
        max=option.most,
        max_players=option.max_players,
    )


def _play_item(state: State | GameError, item: pb.ApplyMovesRequest) -> tuple[State, Log | None] | pb.Error:
    try:
        return _play(state, item) if isinstance(state, State) else describe(state)
    except RefusedMove as refusal:
        return describe(refusal)


def _play(state: State, request: pb.ApplyMovesRequest) -> tuple[State, Log | None]:
    log = None if request.state_only else Log()
    for index, move in enumerate(request.moves[:]):
        try:
            if not move.HasField("seat"):
                raise missing_seat()
            state = apply(state, move.seat, move.move, log)
        except GameError as error:
            raise RefusedMove(error, index) from None
    return state, log


def _answer(make: Callable[..., Answer], state: State, log: Log | None) -> Answer:
    """A message with the position, built within it to save a copy. Only a log gives it observations."""
    position = {
        "state": to_fields(state),
        "acting_seats": state.acting_seats,
        "outcome": state.outcome and to_fields(state.outcome),
    }
    if log is None:
        return make(position=position)
    answer = make(position={**position, "spectator": observation_fields(state, None, log)})
    add_seats(answer.position, state, log)
    return answer
