"""`check_game`: which games to play, and the search for a short one once a law has broken."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle, islice
from random import Random

from cardhall.engine.games import GAMES, AnyGame, find_game, installed, is_built_in
from cardhall.engine.options import resolve
from cardhall.testing.laws import CHEAP, COSTLY, Law, states_survive_protobuf
from cardhall.testing.trial import LawBroken, Trial

_SHARES: dict[Law, float] = (
    dict.fromkeys(CHEAP, 1.0) | dict.fromkeys(COSTLY, 0.15) | {states_survive_protobuf: 0.3}
)
_LATEST_FIRST_ROUND = 4
# The search for a shorter game ends after this many games, or moves.
_SEARCH_GAMES, _SEARCH_MOVES = 100, 2000


def check_game(game: AnyGame | str, *, games: int = 12, seed: str = "laws") -> None:
    """Plays games at random under the laws, and raises `LawBroken` if one breaks.

    `game` is a `Game`, which need not be installed, or the id of one that is. It plays games of two rounds at
    every table size, with each option at each of its ends. The costlier laws look at only some positions, so
    with fewer `games` than the default they may well miss a leak. Once a law has broken, it searches up to
    100 other deals for a shorter game that breaks the same law.

    Besides the laws below, `games_can_start` demands that the `Game` is complete and deals, and `rounds_end`
    that a round ends within 2,000 moves.
    """
    rules = find_game(game) if isinstance(game, str) else game
    if (rules.is_plugin or not is_built_in(rules.id)) and (fault := installed.fault(rules)):
        raise LawBroken("games_can_start", fault, {"game": rules.id, "moves": []})
    tables = [
        (players, options)
        for options in _option_sets(rules)
        for players in rules.seating(resolve(rules.id, rules.options, options))
    ]
    with _registered(rules):
        for number, (players, options) in enumerate(islice(cycle(tables), max(games, len(tables)))):
            # Two rounds, so that one is scored and the next dealt. Rules may differ from round to round.
            round = 1 + number // len(tables) % _LATEST_FIRST_ROUND
            trial = Trial(Random(f"{seed}/{number}"), _SHARES)
            try:
                limited = {**options, "max_rounds": round + 1}
                trial.play(trial.start(rules.id, players, limited, f"{seed}/{number}", round))
            except LawBroken as broken:
                shortest = _shortest(broken)
                raise shortest from shortest.__cause__


def _option_sets(game: AnyGame) -> Iterator[Mapping[str, int]]:
    """The defaults, and each option alone at each of its ends."""
    yield {}
    yield {"target": 1}
    for option in game.options:
        if option.name not in ("target", "max_rounds", "max_turns"):
            ends = [not option.default] if option.is_switch else [option.least, option.most]
            yield from ({option.name: end} for end in ends if end != option.default)


def _shortest(broken: LawBroken) -> LawBroken:
    """Plays other deals at the same table, with that law alone at every move, to see it break sooner."""
    first, spent = broken.record, 0
    shares = {law: 1.0 for law in _SHARES if law.__name__ == broken.law}
    for number in range(_SEARCH_GAMES):
        most = len(broken.record["moves"]) - 1
        if most < 0 or spent > _SEARCH_MOVES:
            break
        # Every other try skips the first of the two rounds.
        round, seed = first["options"]["max_rounds"] - 1 + number % 2, f"{first['seed']}/{number}"
        trial = Trial(Random(seed), shares)
        try:
            trial.play(trial.start(first["game"], first["players"], first["options"], seed, round), most)
        except LawBroken as other:
            broken = other if other.law == broken.law else broken
        spent += len(trial.record["moves"])
    return broken


@contextmanager
def _registered(game: AnyGame) -> Iterator[None]:
    before = GAMES.get(game.id)
    GAMES[game.id] = game
    try:
        yield
    finally:
        if before:
            GAMES[game.id] = before
        else:
            del GAMES[game.id]
