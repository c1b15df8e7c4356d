"""How well `cardhall similar` tells copies from honest bots, in each game.

Most honest bots weigh the same few features of a move, as a class's would, each with weights of its own.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.bots.styles import STYLES, Style
from cardhall import Observation, apply, observe, start
from cardhall.engine.cards import BIT, card_set
from cardhall.engine.games import GAMES
from cardhall.engine.games.tricks import STRENGTH, beats
from cardhall.engine.options import resolve
from cardhall.engine.rummy.deadwood import deadwood
from cardhall.engine.rummy.melds import VALUE
from cardhall_bots import house
from cardhall_bots.starters.python.bot import neighbours
from cardhall_tournament.likeness import agreement
from cardhall_tournament.likeness.gauntlet import Gauntlet, rounds_for
from cardhall_tournament.match.blocks import Block
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.players import HousePlayer
from cardhall_tournament.match.playing import first_round
from cardhall_tournament.match.referee import GameInPlay
from cardhall_tournament.process.program import House

WEIGHED, FIELDS = 20, 4
CHANGES = (0.0, 0.02, 0.05, 0.1, 0.1, 0.1)  # Of the copies in each field.


def rummy_style(rng: Random) -> Style:
    by_value, by_neighbours, by_deadwood, by_discards = (rng.expovariate(1) for _ in range(4))
    fewest_to_take, knocks_with, holds_melds = (
        rng.randint(1, 3),
        rng.randint(0, 10),
        rng.choice((99, 99, 4, 7)),
    )
    order = rng.choice((min, max))

    def choose(seen: Observation, seed: int) -> str:
        view, legal = seen.view, seen.legal
        shown, hand = view.gin_rummy or view.rummy or view.rummy_500, card_set(view.hand)
        assert shown
        if "take" in legal and neighbours(shown.discards[-1], [*view.hand]) >= fewest_to_take:
            return "take"
        knocks = [
            each
            for each in legal
            if each.startswith("knock") and deadwood(hand ^ BIT[each[-2:]]) <= knocks_with
        ]
        plays = [each for each in legal if each.startswith(("meld", "layoff"))]
        discards = [each for each in legal if each.startswith("discard")]
        if plays and (len(discards) < 2 or min(view.hand_sizes) <= holds_melds or shown.turns_played > 12):
            return order(plays)
        if knocks or not discards:
            return order(knocks or [each for each in legal if each in ("draw", "pass")] or legal)

        def badness(move: str) -> float:
            card = move[-2:]
            kept = 5 * by_neighbours * neighbours(card, [*view.hand]) + by_deadwood * deadwood(
                hand ^ BIT[card]
            )
            return by_value * VALUE[card] - kept + 3 * by_discards * neighbours(card, [*shown.discards])

        return max(discards, key=badness)

    return choose


def trick_style(rng: Random) -> Style:
    leading, following, by_length, by_winning, by_trump = (rng.gauss(0, 1) for _ in range(5))
    worth_of_trumps, high = rng.uniform(0.2, 1), rng.choice(("A", "AK", "AKQ"))

    def choose(seen: Observation, seed: int) -> str:
        view, suits = seen.view, [card[1] for card in seen.view.hand]
        shown, trump = view.sipa or view.syncd, view.syncd.trump_card[1] if view.syncd else ""
        assert shown
        if seen.legal[0].startswith("bid"):
            tricks = sum(worth_of_trumps if card[1] == trump else card[0] in high for card in view.hand)
            return f"bid {round(tricks)}"

        def worth(move: str) -> float:
            card = move[-2:]
            wins = bool(shown.lead and beats(card, shown.lead, trump))
            strength = (following if shown.lead else leading) * STRENGTH[card] / 3
            return (
                strength
                + by_length * suits.count(card[1])
                + 2 * by_winning * wins
                + by_trump * (card[1] == trump)
            )

        return max(seen.legal, key=worth)

    return choose


def copy_of(style: Style, share: float, salt: int) -> Style:
    """It plays another legal move in that share of its decisions."""

    def choose(seen: Observation, seed: int) -> str:
        move, rng = style(seen, seed), Random(f"{salt} {seed} {seen.view.step}")
        return rng.choice([each for each in seen.legal if each != move]) if rng.random() < share else move

    return choose


class StylePlayer(HousePlayer):
    def __init__(self, style: Style) -> None:
        super().__init__("simple")
        self._style = style

    def act(self, observation: Observation) -> str:
        self.seconds.append(0)
        legal = observation.legal
        return legal[0] if len(legal) == 1 else self._style(observation, self._bot_seed)


def choices(style: Style, gauntlet: Gauntlet, conditions: Conditions) -> list[list[str]]:
    seats, found = conditions.players, []
    bots = (Ready("", House("simple")),) * seats
    block = Block(conditions=conditions, bots=bots, dealing=gauntlet.dealing)
    for deal in range(1, rounds_for(seats) + 1):
        players = [StylePlayer(style), *(HousePlayer("simple") for _ in range(1, seats))]
        first = first_round(seats)
        round = gauntlet.round_of(GameInPlay(block, players, deal, (deal - 1) % seats, first).play())
        found.append([round.moves[index][1] for index in round.choices])
    return found


def positions(conditions: Conditions, rng: Random) -> list[Observation]:
    """Decisions from other deals, at which to ask any two styles whether they really differ."""
    found: list[Observation] = []
    while len(found) < 1000:
        state = start(conditions.game, players=conditions.players, seed=str(rng.random()))
        while state.round == 1 and state.acting_seats:
            seen = observe(state, state.acting_seats[0])
            found += [seen] * (len(seen.legal) > 1)
            state = apply(state, state.acting_seats[0], house.choose("simple", seen, 0))
    return found


def pairs(game: str, number: int, folder: Path) -> Iterator[tuple[str, bool]]:
    """For each two bots of one field, what they are to each other, and whether they are flagged."""
    rng, rules = Random(f"{game} {number}"), GAMES[game]
    conditions = Conditions(game, min(rules.hand_sizes), dict(resolve(game, rules.options, {})))
    (folder / "similar").mkdir()
    (folder / "similar/seed").write_text(str(number))
    styles = [(rummy_style if "rummy" in game else trick_style)(rng) for _ in range(WEIGHED)]
    styles += [*(partial(house.choose, level) for level in house.LEVELS), STYLES[game][0]]
    asked = positions(conditions, rng)
    answers = np.array([[style(seen, seed) for seed, seen in enumerate(asked)] for style in styles])
    originals = rng.sample(range(len(styles)), len(CHANGES))
    origins = [*range(len(styles)), *originals]
    styles += [copy_of(styles[each], share, each) for each, share in zip(originals, CHANGES)]
    played = [choices(style, Gauntlet(folder, conditions), conditions) for style in styles]
    decisions, agreed = agreement.tally([*zip(*played)], len(played))
    for a, b in combinations(range(len(played)), 2):
        differ = np.mean(answers[origins[a]] != answers[origins[b]]) > max(CHANGES)
        kind = "copy" if origins[a] == origins[b] else "different" if differ else "twins"
        yield kind, agreement.is_flagged(agreed[a, b] / max(decisions[a, b], 1), decisions[a, b])


def main() -> None:
    """Twins are honest bots that happen to differ in no more moves than a copy may."""
    print("| Game | Copies found | Different bots flagged | With the twins |\n|---|--:|--:|--:|")
    for game in sys.argv[1:] or GAMES:
        flags = defaultdict(list)
        for number in range(FIELDS):
            with TemporaryDirectory() as folder:
                for kind, is_flagged in pairs(game, number, Path(folder)):
                    flags[kind].append(is_flagged)
        groups = flags["copy"], flags["different"], flags["different"] + flags["twins"]
        cells = [f"{sum(each)} of {len(each):,} ({np.mean(each):.1%})" for each in groups]
        print(f"| {game} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
