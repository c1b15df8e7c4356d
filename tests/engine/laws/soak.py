"""Run the laws over many moves of each game: python -m tests.engine.laws.soak"""

import argparse
import os
import time
from random import Random

import cardhall
from cardhall.engine.games import GAMES
from tests.engine.laws.laws import check_game
from tests.engine.playing import fitted

STORED_SHARE = 0.2


def random_options(game, rng):
    options = {
        option.name: rng.random() < 0.5 if option.is_switch else rng.randint(option.least, option.most)
        for option in game.options
        if rng.random() < 0.5
    }
    options["max_rounds"] = rng.randint(1, 6)
    if rng.random() < 0.5:
        options["target"] = rng.choice([1, 5, 10, 50, 100])
    if "max_turns" in options:
        options["max_turns"] = rng.randint(1, 300)
    return options


def soak(game, moves, share, seed):
    played = games = 0
    while played < moves:
        name = f"{seed}/{games}"
        rng = Random(name)
        players, options = rng.choice(list(game.hand_sizes)), random_options(game, rng)
        if options.get("packs") == 2:
            players = rng.randint(2, 8)
        options = fitted(game.id, players, options)
        state = cardhall.start(game.id, players=players, options=options, seed=name)
        try:
            played += check_game(state, rng, rng.choice([0, 0.5, 0.9, 1]), share, STORED_SHARE)
        except Exception as error:
            error.add_note(f"in {game.id} for {players} with {options} and the seed {name!r}")
            raise
        games += 1
    return played, games


def main(words=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--moves", type=int, default=1_000_000, help="for each game")
    parser.add_argument("--share", type=float, default=0.002, help="of the moves that get the costly laws")
    parser.add_argument("--seed", default=os.urandom(4).hex())
    args = parser.parse_args(words)
    print(f"seed {args.seed}; protobuf on {STORED_SHARE:.0%} of the moves, costly laws on {args.share:.1%}")
    for game in args.games:
        began = time.process_time()
        played, games = soak(GAMES[game], args.moves, args.share, args.seed)
        seconds = time.process_time() - began
        print(
            f"{game}: {played:,} moves in {games:,} games, no law broken, {seconds:.0f} s of CPU", flush=True
        )


if __name__ == "__main__":
    main()
