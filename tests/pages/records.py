"""Real games, played by the house bots, for the pages to show."""

from cardhall import apply, observe, start
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove
from cardhall_bots.house import choose

TABLES = {"gin-rummy": 2, "rummy": 4, "rummy-500": 3, "sipa": 2, "syncd": 4}
HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(2)><!--",
    "a|b",
    "../x",
    '"é"',
    "@team #1",
    "[x](y)",
    "`a` *b* &amp; ]]>",
]


def played(game, players=None, seed="7", level="simple", bots=(), **options):
    """A record, and the state before each of its moves and after the last."""
    players = players or TABLES[game]
    states, moves = [start(game, players=players, seed=seed, options=options)], []
    while seats := states[-1].acting_seats:
        moves.append(SeatMove(seats[0], choose(level, observe(states[-1], seats[0]), 1)))
        states.append(apply(states[-1], seats[0], moves[-1].move))
    record = Record(
        format_version=RECORD_VERSION,
        game=game,
        players=players,
        seed=seed,
        options=options,
        deals=(),
        moves=tuple(moves),
        bots=tuple(bots),
    )
    return record, states
