"""Tables, options and players for the engine's tests."""

import cardhall
from cardhall.engine.cards import ALL_CARDS, ANY_BIT, minus
from cardhall.engine.games import GAMES
from cardhall.engine.rummy.deadwood import deadwood

TABLES = [(game.id, players) for game in GAMES.values() for players in game.hand_sizes]
# In each game, every two house rules meet at one of these.
HOUSE_TABLES = [
    (
        "rummy",
        8,
        {"packs": 2, "jokers": 4, "ace_high": True, "first_meld": 30, "must_discard": True, "hand_size": 11},
    ),
    ("rummy", 3, {"jokers": 2, "hand_size": 3, "going_rummy": True}),
    ("rummy", 7, {"packs": 2}),
    ("rummy-500", 2, {"packs": 2, "jokers": 3, "first_meld": 45, "must_discard": True, "hand_size": 5}),
    ("rummy-500", 8, {"packs": 2, "jokers": 4}),
    ("rummy-500", 3, {"jokers": 1, "must_discard": True, "hand_size": 3}),
]


def fitted(game, players, options):
    """The options, with the house rules changed as little as it takes to suit each other and the table."""
    options = dict(options)
    if players > max(GAMES[game].hand_sizes):
        options["packs"] = 2
    packs = options.get("packs", 1)
    if options.get("jokers"):
        options["jokers"] = min(options["jokers"], 2 * packs)
    if options.get("hand_size"):
        room = 52 * packs + options.get("jokers", 0) - 11
        options["hand_size"] = min(max(options["hand_size"], 3), room // players)
    return options


def any_options(game, players, rng):
    """Often at their bounds, with few rounds, and often a target or a limit on turns that play will reach."""

    def value(option):
        if option.is_switch:
            return rng.random() < 0.5
        return rng.choice([option.least, option.most, rng.randint(option.least, option.most)])

    options = {option.name: value(option) for option in GAMES[game].options if rng.random() < 0.5}
    options["max_rounds"] = rng.randint(1, 3)
    if "target" in options and rng.random() < 0.5:
        options["target"] = rng.randint(1, 40)
    if "max_turns" in options:
        options["max_turns"] = rng.choice([rng.randint(1, 30), rng.randint(30, 200)])
    return _brief(fitted(game, players, options))


def _brief(options):
    """These house rules can make a round last for hundreds of turns. The soak plays such rounds out."""
    if options.get("first_meld") or options.get("must_discard") or options.get("packs") == 2:
        return options | {
            "max_rounds": min(options["max_rounds"], 2),
            "max_turns": min(options.get("max_turns", 25), 25),
        }
    return options


def choose(state, seat, rng, keenness):
    """A move: with the chance `keenness` one that works towards melds, as random play seldom gets there."""
    legal = cardhall.legal(state, seat)
    if "rummy" not in state.game or rng.random() >= keenness:
        return rng.choice(legal)
    hand = state.table.hands[seat] & ALL_CARDS
    if hand.bit_count() > 20 and state.options.keys() & {"first_meld", "packs"}:
        return rng.choice(legal)  # Such hands come often here, and their deadwood is slow to find.
    if "big-gin" in legal:
        return "big-gin"
    bold = [move for move in legal if move.startswith(("knock", "meld", "layoff", "dig"))]
    if bold and rng.random() < (0.4 if state.game == "gin-rummy" else 0.9):
        return rng.choice(bold)
    if "take" in legal:
        return (
            "take"
            if deadwood(hand | ANY_BIT[state.table.discards[-1]] & ALL_CARDS) <= deadwood(hand)
            else rng.choice([move for move in legal if move != "take"])
        )
    partings = [move for move in legal if move.startswith(("discard", "knock"))]
    if not partings:
        return rng.choice(legal)
    best = min(partings, key=lambda move: deadwood(minus(hand, ANY_BIT[move[-2:]])))
    gin = f"knock {best[-2:]}"
    return (
        gin if gin in legal and not deadwood(minus(hand, ANY_BIT[best[-2:]])) and rng.random() < 0.8 else best
    )


def steps(state, rng, keenness=0.9):
    """Plays the game out, giving each state with the seat, its move and the state after it."""
    while state.acting_seats:
        seat = rng.choice(state.acting_seats)
        move = choose(state, seat, rng, keenness)
        after = cardhall.apply(state, seat, move)
        yield state, seat, move, after
        state = after


def play_out(state, rng, keenness=0.9):
    for *_, after in steps(state, rng, keenness):
        state = after
    return state


def dealt(game, *hands, rest="", players=None, **options):
    """A game whose first deal is written like "7H 8H 9H"."""
    deal = {"hands": [{"cards": hand.split()} for hand in hands], "rest": rest.split()}
    return cardhall.start(game, players=players, options=options, seed="test", deals=[deal])


def after(state, *moves, log=None):
    """The state after these moves, each by the first seat that may move."""
    for move in moves:
        state = cardhall.apply(state, state.acting_seats[0], move, log)
    return state
