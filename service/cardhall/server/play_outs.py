"""The work of PlayOut: a house bot plays states on, within limits that let no call hold a server for long."""

from collections.abc import Callable, Sequence
from random import Random
from time import thread_time

from cardhall.engine.errors import GameError
from cardhall.engine.play import apply, check_move, legal
from cardhall.engine.state import SeatMove, State
from cardhall.engine.views import Observation, view
from cardhall.serialization.codec import to_fields
from cardhall.serialization.wire import InvalidRequest
from cardhall.server import limits
from cardhall.server.errors import RefusedMove, TooLarge
from cardhall.v1 import service_pb2 as pb

# Unless the caller says otherwise. By its usual options, `simple` ends any game or round well within these.
_ROUND_MOVES, _GAME_MOVES = 400, 4000
_MOVES_BETWEEN_CLOCKS = 16  # Reading the processor's clock is a system call.

Choose = Callable[[Observation, int], str]


def checked_max_moves(request: pb.PlayOutRequest, level: str, states: int) -> int:
    """The most moves of one play-out. A call that could make too many in all is refused before it begins."""
    default = _ROUND_MOVES if request.round_only else _GAME_MOVES
    max_moves = request.max_moves if request.HasField("max_moves") else default
    if max_moves < 1:
        raise InvalidRequest(f"max_moves must be at least 1, not {max_moves}")
    count = states * (len(request.first_moves) or 1)
    limits.at_most(limits.MAX_PLAY_OUTS, max(count, len(request.first_moves)), "play-outs")
    limit = limits.MAX_EXPERT_MOVES if level == "expert" else limits.MAX_PLAY_OUT_MOVES
    if count * max_moves > limit:
        raise TooLarge(
            f"a call may ask {level} for at most {limit:,} moves, and this one has {count:,} play-outs "
            f"of up to {max_moves:,}; send fewer, or lower max_moves"
        )
    return max_moves


def play_out(
    states: Sequence[State],
    first_moves: Sequence[SeatMove],
    choose: Choose,
    seed: str,
    round_only: bool,
    max_moves: int,
) -> pb.PlayOutResponse:
    deadline = thread_time() + limits.MAX_PLAY_OUT_SECONDS
    _check_first_moves(states, first_moves)
    # Samples are drawn from the seed itself, and the bot's luck must tell it nothing of their cards.
    rng, response = Random(f"bot {seed}"), pb.PlayOutResponse()
    for state in states:
        # One for all the first moves, so that less of their difference is luck.
        bot_seed = rng.getrandbits(31)
        last_round = state.round if round_only else state.options["max_rounds"]
        for begun in [apply(state, first.seat, first.move) for first in first_moves] or [state]:
            end = _play(begun, choose, bot_seed, last_round, max_moves, deadline)
            response.results.add(
                scores=end.scores,
                outcome=end.outcome and to_fields(end.outcome),
                moves=end.step - begun.step,
                cut_short=not end.outcome and end.round <= last_round,
            )
    return response


def _check_first_moves(states: Sequence[State], first_moves: Sequence[SeatMove]) -> None:
    for index, first in enumerate(first_moves):
        try:
            for state in states:
                check_move(state, first.seat, first.move)
        except GameError as error:
            raise RefusedMove(error, index) from None


def _play(
    state: State, choose: Choose, bot_seed: int, last_round: int, max_moves: int, deadline: float
) -> State:
    for made in range(max_moves):
        if state.outcome or state.round > last_round:
            break
        if not made % _MOVES_BETWEEN_CLOCKS and thread_time() > deadline:
            raise TooLarge(
                f"a call may play for at most {limits.MAX_PLAY_OUT_SECONDS} seconds; "
                "send fewer play-outs, or lower max_moves"
            )
        seat = state.acting_seats[0]
        moves = legal(state, seat)
        # A forced move needs no view, which costs as much as the move does.
        move = moves[0] if len(moves) == 1 else choose(Observation(view(state, seat), (), moves), bot_seed)
        state = apply(state, seat, move)
    return state
