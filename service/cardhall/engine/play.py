"""Whole games: the seed, rounds, scores, the end, and the holding back of simultaneous moves."""

import os
from collections.abc import Mapping, Sequence
from operator import add, attrgetter
from typing import Any

from msgspec import ValidationError, convert
from msgspec.structs import asdict, replace

from cardhall.engine.cards import names, put
from cardhall.engine.dealing import Deal, deal_out, read_deal, shuffle
from cardhall.engine.errors import GameOver, InvalidDeal, InvalidOptions, InvalidSeat, NotYourTurn, quote
from cardhall.engine.events import Log
from cardhall.engine.games import GAMES, AnyGame, find_game
from cardhall.engine.moves import Move
from cardhall.engine.options import Options, resolve
from cardhall.engine.state import (
    FORMAT_VERSION,
    Outcome,
    RoundResult,
    SeatMove,
    Start,
    State,
    places,
    sole_leader,
)

MAX_SEED_LENGTH = 1024
"""Characters in a seed. More is `INVALID_OPTIONS`."""
MAX_DEALS = 1000
"""Prepared deals in a game. More is `INVALID_DEAL`."""
# Above what 10,000 rounds can score, and so far below a state's limit that no game can carry on past that.
MAX_START_SCORE = 100_000_000


def start(
    game: str,
    *,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    seed: str | None = None,
    deals: Sequence[Deal | Mapping[str, Any]] = (),
    start: Start | Mapping[str, Any] | None = None,
    log: Log | None = None,
) -> State:
    """A new game, dealt. By default it has the game's fewest players and a random seed.

    `deals` prepares the first rounds, each like `{"hands": [{"cards": ["7H"]}], "rest": ["KS"]}`, and the
    shuffle fills in the other cards. `start` begins the game at a later round, and is a `Start` or a mapping
    with its fields. `log` collects the events of the deal.
    """
    rules = find_game(game)
    resolved = resolve(rules.id, rules.options, options or {})
    players = table_size(rules, players, resolved)
    seed = os.urandom(16).hex() if seed is None else checked_seed(seed)
    prepared = read_deals(rules, players, resolved, deals) if deals else ()
    zeros = (0,) * players
    state = State(
        format_version=FORMAT_VERSION,
        game=rules.id,
        options=resolved,
        seed=seed,
        deals=prepared,
        step=0,
        round=1,
        dealer=players - 1,
        scores=zeros,
        rounds_won=zeros,
        acting_seats=(),
        held_moves=(),
        table=None,
    )
    if start is not None:
        state = _moved_on(state, start)
    if log is not None:
        log.step = 0
    return _deal(rules, state, log)


def _moved_on(new: State, given: Start | Mapping[str, Any]) -> State:
    """A new game, not yet dealt, at the round, scores and dealer that were asked for."""
    try:
        start = convert(asdict(given) if isinstance(given, Start) else given, Start)
    except ValidationError as error:
        raise InvalidOptions(f"the start has the wrong shape: {error}") from None
    state = replace(new, **{name: value for name, value in asdict(start).items() if value not in (None, ())})
    players, last, won = len(new.scores), new.options["max_rounds"], state.rounds_won
    if not 1 <= state.round <= last:
        raise InvalidOptions(f"the start's round must be from 1 to max_rounds, which is {last:,}")
    if not 0 <= state.dealer < players:
        raise InvalidOptions(f"the start's dealer must be a seat from 0 to {players - 1}")
    if len(state.scores) != players or len(won) != players:
        raise InvalidOptions(f"the start's scores and rounds_won need a number for each of {players} seats")
    if max(map(abs, state.scores)) > MAX_START_SCORE:
        raise InvalidOptions(f"the start's scores must be within {MAX_START_SCORE:,} of 0")
    if min(won) < 0 or sum(won) >= state.round:
        raise InvalidOptions(f"the start's rounds_won must fit the {state.round - 1} rounds before it")
    if (seat := winner(state)) is not None:
        raise InvalidOptions(f"at the start's scores the game is over: seat {seat} has won")
    return state


def legal(state: State, seat: int) -> tuple[str, ...]:
    """The seat's legal moves: none unless it is among `state.acting_seats`."""
    if seat not in state.acting_seats:
        check_seat(state, seat)
        return ()
    return GAMES[state.game].legal(state.table, seat, state.options)


def check_move(state: State, seat: int, move: str) -> str:
    """The move in the engine's spelling, if the seat may make it. Otherwise a GameError says why not."""
    if seat not in state.acting_seats:
        raise _why_not_acting(state, seat)
    rules = GAMES[state.game]
    read = rules.read(move)
    rules.check(state.table, seat, read, state.options)
    return read.text


def apply(state: State, seat: int, move: str, log: Log | None = None) -> State:
    """The state after the move. A refused move raises a `GameError`, and adds nothing to `log`.

    It scores a round that ends, and deals the next. Where seats move at once, it holds each move back until
    the last is in.
    """
    acting = state.acting_seats
    if seat not in acting:
        raise _why_not_acting(state, seat)
    rules = GAMES[state.game]
    read = rules.read(move)
    before = state.table
    rules.check(before, seat, read, state.options)
    step = state.step + 1
    if log is not None:
        log.step = step
    if len(acting) > 1 or state.held_moves:
        return _hold(rules, state, seat, read, log)
    table, result = rules.apply(before, seat, read, state)
    if log is not None:
        rules.tell_move(log, before, seat, read, table)
    state = replace(state, step=step, acting_seats=rules.acting(table), table=table)
    return state if result is None else _end_round(rules, state, result, log)


def _hold(rules: AnyGame, state: State, seat: int, move: Move, log: Log | None) -> State:
    """One of several moves made at once. None touches the table until the last is in."""
    if log is not None:
        log.tell_all("moved", seat)
    held = tuple(sorted((*state.held_moves, SeatMove(seat, move.text)), key=attrgetter("seat")))
    if len(state.acting_seats) > 1:
        waiting = tuple([other for other in state.acting_seats if other != seat])
        return replace(state, step=state.step + 1, acting_seats=waiting, held_moves=held)
    table, result = state.table, None
    for each in held:
        before, read = table, rules.read(each.move)
        table, result = rules.apply(before, each.seat, read, state)
        if log is not None:
            rules.tell_move(log, before, each.seat, read, table)
    state = replace(state, step=state.step + 1, acting_seats=rules.acting(table), held_moves=(), table=table)
    return state if result is None else _end_round(rules, state, result, log)


def _deal(rules: AnyGame, state: State, log: Log | None) -> State:
    players = len(state.scores)
    shuffled = shuffle(rules.pack(state.options), state.seed, state.round, "deal")
    hand_size = rules.seating(state.options)[players]
    hands, rest = deal_out(shuffled, players, hand_size, state.deals[0] if state.deals else None)
    table = rules.begin(hands, rest, state)
    if log is not None:
        log.tell_all("deal", state.dealer, number=state.round)
        for seat, hand in enumerate(hands):
            log.tell_hand(seat, names(hand))
        rules.tell_deal(log, table)
    return replace(state, deals=state.deals[1:], acting_seats=rules.acting(table), table=table)


def _end_round(rules: AnyGame, state: State, result: RoundResult, log: Log | None) -> State:
    scores = tuple(map(add, state.scores, [seat.points for seat in result.seats]))
    won = state.rounds_won
    if result.winner is not None:
        won = put(won, result.winner, won[result.winner] + 1)
    state = replace(state, scores=scores, rounds_won=won, last_round=result)
    if outcome := _outcome(rules, state):
        state = replace(state, scores=outcome.scores, outcome=outcome)
    if log is not None:
        log.tell_end(state)
    if outcome:
        return state
    return _deal(rules, replace(state, round=state.round + 1, dealer=rules.next_dealer(state, result)), log)


def winner(state: State) -> int | None:
    """The seat that leads alone, once the target is reached."""
    return (
        sole_leader(state.scores) if progress(state.game, state.scores) >= state.options["target"] else None
    )


def progress(game: str, scores: tuple[int, ...]) -> int:
    """The figure that is held against the target: the most points that a seat has won, or has lost."""
    return -min(scores) if GAMES[game].penalties else max(scores)


def _outcome(rules: AnyGame, state: State) -> Outcome | None:
    seat = winner(state)
    if seat is None:
        if state.round < state.options["max_rounds"]:
            return None
        return Outcome(state.scores, places(state.scores), "max-rounds", ())
    bonuses = rules.bonuses(state, seat)
    scores = list(state.scores)
    for bonus in bonuses:
        scores[bonus.seat] += bonus.points
    # Places are settled before the bonuses, which cannot take a win away.
    return Outcome(tuple(scores), places(state.scores), "target", bonuses)


def check_seat(state: State, seat: object) -> None:
    if seat not in range(len(state.scores)):
        raise InvalidSeat(f"there is no seat {quote(seat)}; the seats are 0 to {len(state.scores) - 1}")


def _why_not_acting(state: State, seat: int) -> GameOver | NotYourTurn:
    check_seat(state, seat)
    if state.outcome:
        return GameOver("the game is over")
    if any(held.seat == seat for held in state.held_moves):
        return NotYourTurn(f"seat {seat} has moved, and must wait for the others")
    return NotYourTurn(f"it is seat {state.acting_seats[0]}'s turn, not seat {seat}'s")


def _more_seats(rules: AnyGame, options: Options) -> str:
    """Advice on the options that keep a table small."""
    advice = "".join(
        f"; {each.name}={each.most} seats up to {each.max_players}"
        for each in rules.options
        if each.max_players and options.get(each.name) != each.most
    )
    is_chosen = not rules.is_plugin and options.get("hand_size")
    if is_chosen and max(rules.seating({**options, "hand_size": 0})) > max(rules.seating(options)):
        advice += "; a smaller hand_size seats more"
    return advice


def table_size(rules: AnyGame, players: int | None, options: Options) -> int:
    seating = rules.seating(options)
    fewest, most = min(seating), max(seating)
    if players is None:
        return fewest
    if type(players) is not int or players not in seating:
        sizes = fewest if fewest == most else f"{fewest} to {most}"
        condition = " with these options" if rules.hand_sizes_by_options else ""
        advice = _more_seats(rules, options) if type(players) is int and players > most else ""
        raise InvalidOptions(f"{rules.id} is for {sizes} players{condition}, not {quote(players)}{advice}")
    return players


def checked_seed(seed: object) -> str:
    if not isinstance(seed, str) or not 1 <= len(seed) <= MAX_SEED_LENGTH:
        raise InvalidOptions(f"a seed is text of 1 to {MAX_SEED_LENGTH:,} characters")
    try:
        seed.encode()
    except UnicodeEncodeError:
        raise InvalidOptions("the seed is not valid Unicode") from None
    return seed


def read_deals(rules: AnyGame, players: int, options: Options, deals: Sequence[object]) -> tuple[Deal, ...]:
    if len(deals) > MAX_DEALS:
        raise InvalidDeal(f"a game may bring at most {MAX_DEALS:,} prepared deals")
    try:
        typed = convert(deals, list[Deal])
    except ValidationError as error:
        raise InvalidDeal(f"a prepared deal has the wrong shape: {error}") from None
    pack, hand_size = rules.pack(options), rules.seating(options)[players]
    return tuple(read_deal(deal, number, pack, players, hand_size) for number, deal in enumerate(typed, 1))
