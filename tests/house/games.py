"""Games between house bots, in process."""

from statistics import mean, stdev

import cardhall
from cardhall.engine.games import GAMES
from cardhall.engine.state import lead_over_others
from cardhall_bots.house import choose

TABLES = [(game.id, players) for game in GAMES.values() for players in game.hand_sizes]


def play(game, levels, seed, bot_seed=1, first_round=False, **options):
    """The moves and the last state of a game or its first round. The engine refuses any illegal move."""
    state = cardhall.start(game, players=len(levels), options=options, seed=seed)
    moves = []
    while not (state.last_round if first_round else state.outcome):
        seat = state.acting_seats[0]
        moves.append(choose(levels[seat], cardhall.observe(state, seat), bot_seed + seat))
        state = cardhall.apply(state, seat, moves[-1])
    return moves, state


def least_lead(game, players, level, others, deals):
    """The low end of the 95% interval of one bot's lead in a round, with each deal played from every seat.

    It is the first round of a whole game. In a game of one round, an expert gives up points for a surer win.
    """

    def lead(deal, seat):
        levels = [level if each == seat else others for each in range(players)]
        _, state = play(game, levels, f"strength-{deal}", deal * 8, first_round=True)
        return lead_over_others([each.points for each in state.last_round.seats], seat)

    leads = [mean(lead(deal, seat) for seat in range(players)) for deal in range(deals)]
    return mean(leads) - 1.96 * stdev(leads) / deals**0.5


def position(game, hands, rest="", moves=(), **options):
    """What the seat to move sees after these moves. Cards are written with spaces between them."""
    deal = {"hands": [{"cards": hand.split()} for hand in hands], "rest": rest.split()}
    state = cardhall.start(game, players=len(hands), options=options, seed="position", deals=[deal])
    for move in moves:
        state = cardhall.apply(state, state.acting_seats[0], move)
    return cardhall.observe(state, state.acting_seats[0])
