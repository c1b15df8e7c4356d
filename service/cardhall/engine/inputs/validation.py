"""A state from outside is input: this checks it whole, so that the rules can trust it."""

from functools import lru_cache
from typing import Any

from cardhall.engine.cards import BIT, card_set
from cardhall.engine.errors import GameError, InvalidOptions, InvalidState, UnknownGame, require
from cardhall.engine.games import GAMES, AnyGame
from cardhall.engine.games.places import all_cards
from cardhall.engine.options import Options, resolve
from cardhall.engine.play import checked_seed, read_deals, table_size, winner
from cardhall.engine.rummy.melds import TABLE_CARDS, cards_used
from cardhall.engine.state import FORMAT_VERSION, Outcome, RoundResult, State

# Far above any real game, and far enough below 2**31 that no round can carry a figure past it.
_LARGEST = 500_000_000
_LARGEST_FIGURE = 10_000  # Within one round.
_LONGEST_NAME = 40


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InvalidState(f"this state has format {version}, and this Cardhall reads up to {FORMAT_VERSION}")
    require(version >= 1, "the state is missing, or has no format_version")


def rules_of(game: str) -> AnyGame:
    try:
        return GAMES[game]
    except UnknownGame as error:
        raise InvalidState(str(error) if game else "the game is missing") from None


def check_state(state: State) -> None:
    """Raises InvalidState unless the game can go on from this state by the rules."""
    check_version(state.format_version)
    rules = rules_of(state.game)
    try:
        _check_setup(rules, state)
        _check_progress(state)
        require(isinstance(state.table, rules.round_type), "the table is not of this game")
        require(len(state.table.hands) == len(state.scores), "there must be a hand for each seat")
        (_check_plugin_round if rules.is_plugin else rules.validate)(state.table, state)
        _check_turn(rules, state)
    except InvalidState:
        raise
    except InvalidOptions as error:
        raise InvalidState(f"the state is wrong: {error}") from None
    except GameError as error:
        # Some of these name cards, and a front end may pass our message on to a player.
        detail = error.rule or error.reason.lower().replace("_", " ")
        raise InvalidState(f"the state could not come from the rules ({detail})") from None


def _check_plugin_round(table: Any, state: State) -> None:
    """What holds in any game, so that a plug-in's `validate` need only add what is particular to it."""
    rules = GAMES[state.game]
    is_whole = sorted(all_cards(rules, table)) == sorted(rules.pack(state.options))
    require(is_whole, "every card of the pack must be in exactly one place")
    try:
        rules.validate(table, state)
        rules.show(table, state.options)
        for seat in rules.acting(table):
            can_move = seat in range(len(state.scores)) and rules.legal(table, seat, state.options)
            require(can_move, "a seat that acts has no move")
    except LookupError:
        raise InvalidState("the round names a seat or a card that cannot be there") from None


def _check_setup(rules: AnyGame, state: State) -> None:
    _check_options(rules.id, state.options)
    players = table_size(rules, len(state.scores), state.options)
    checked_seed(state.seed)
    if state.deals:
        require(read_deals(rules, players, state.options, state.deals) == state.deals, "a deal is misspelt")


# A game brings the same options and last round move after move. Only what passes, and so is small, is kept.
@lru_cache(maxsize=1024)
def _check_options(game: str, options: Options) -> None:
    resolved = resolve(game, GAMES[game].options, options)
    require(resolved == options, "an option is missing")


def _check_progress(state: State) -> None:
    players = len(state.scores)
    require(0 <= state.step <= _LARGEST, "the step is out of range")
    require(1 <= state.round <= state.options["max_rounds"], "the round is out of range")
    require(0 <= state.dealer < players, "the dealer is out of range")
    require(min(state.scores) >= -_LARGEST and max(state.scores) <= _LARGEST, "a score is out of range")
    scored = state.round if state.outcome else state.round - 1
    won = state.rounds_won
    require(len(won) == players and min(won) >= 0 and sum(won) <= scored, "rounds_won does not fit the round")
    if state.last_round:  # A game has none in its first round, which need not be round 1.
        require(state.last_round.round == scored, "last_round does not fit the round")
        _check_result(state.last_round, players)
    if state.outcome:
        require(state.last_round, "the game is over, but has no last_round")
        _check_outcome(state.outcome, state)
    else:
        require(winner(state) is None, "a seat has won, but the game has no outcome")


@lru_cache(maxsize=1024)
def _check_result(result: RoundResult, players: int) -> None:
    seats = (None, *range(players))
    require(len(result.seats) == players, "last_round must have a result for each seat")
    require(result.winner in seats and result.ended_by in seats, "a seat in last_round is out of range")
    require(result.round >= 1 and len(result.reason) <= _LONGEST_NAME, "last_round is malformed")
    for seat in result.seats:
        card_set(seat.cards)
        melded = [card for meld in seat.melds for card in meld.cards]
        require(TABLE_CARDS.issuperset(melded), "a meld in last_round holds something that is no card")
        cards_used(melded)
        require(
            len(seat.details) <= 10 and len(seat.melds) + len(seat.layoffs) <= 52, "last_round is too long"
        )
        require(all(len(detail.name) <= _LONGEST_NAME for detail in seat.details), "last_round is too long")
        figures = [seat.points, *(detail.value for detail in seat.details)]
        require(max(map(abs, figures)) <= _LARGEST_FIGURE, "a figure in last_round is out of range")
        require(all(layoff.card in BIT for layoff in seat.layoffs), "a lay-off in last_round is no card")


def _check_outcome(outcome: Outcome, state: State) -> None:
    players = len(state.scores)
    require(outcome.scores == state.scores, "the outcome's scores differ from the game's")
    require(len(outcome.places) == players, "the outcome must place each seat")
    require(min(outcome.places) == 1 and max(outcome.places) <= players, "a place is out of range")
    require(outcome.reason in ("target", "max-rounds"), "the outcome's reason is unknown")
    require(len(outcome.bonuses) <= 10, "the outcome has too many bonuses")
    for bonus in outcome.bonuses:
        require(0 <= bonus.seat < players and len(bonus.name) <= _LONGEST_NAME, "a bonus is malformed")
    require(sum(abs(bonus.points) for bonus in outcome.bonuses) <= _LARGEST, "the bonuses are out of range")


def _check_turn(rules: AnyGame, state: State) -> None:
    acting = rules.acting(state.table)
    require(bool(state.acting_seats) == (state.outcome is None), "seats act until the outcome, and no longer")
    if state.held_moves:
        moved = tuple(held.seat for held in state.held_moves)
        require(state.acting_seats, "moves are held back for nobody")
        require(moved == tuple(seat for seat in acting if seat in moved), "a held move's seat could not move")
        acting = tuple(seat for seat in acting if seat not in moved)
        for held in state.held_moves:
            move = rules.read(held.move)
            require(move.text == held.move, "a held move is misspelt")
            rules.check(state.table, held.seat, move, state.options)
    require(state.acting_seats == acting, "acting_seats does not fit the table")
