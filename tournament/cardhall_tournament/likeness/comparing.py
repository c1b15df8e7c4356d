"""Who plays like whom: the pairs, some rounds that show it, and the file that keeps both."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall_bots.house import LEVELS
from cardhall_bots.starters import write_starter
from cardhall_tournament.config.league import BotSpec, League
from cardhall_tournament.likeness.agreement import Choices, Fork, forks, is_flagged, tally
from cardhall_tournament.likeness.gauntlet import FOLDER, Gauntlet
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.playing import play_block
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.runner.driving import drive
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import remove
from cardhall_tournament.writing import write_all

FORMAT_VERSION = 1
FILE = "pairs.json"
_REFERENCE = "house:"  # No entrant's name can begin so.
_MOST_PAIRS, _SHOWN_PAIRS, _EXAMPLES = 5000, 50, 3


class Pair(Struct, frozen=True):
    bots: tuple[str, str]
    agreement: float
    decisions: int
    flagged: bool


class Example(Struct, frozen=True):
    """A round of a pair's first bot. Its notes mark the decisions that the second one shared."""

    pair: int
    seat: int
    first_move: int
    record: Record


class Likeness(Struct, frozen=True):
    format_version: int = FORMAT_VERSION
    versions: dict[str, str] = {}  # Of the bots that were compared.
    pairs: list[Pair] = []  # The flagged ones first, and the most alike first.
    examples: list[Example] = []

    @property
    def flagged(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.flagged]

    def plays_like(self, versions: Mapping[str, str | None]) -> dict[str, list[str]]:
        """Of the bots that still have these versions. The house comes first, as it explains the rest."""
        found: dict[str, list[str]] = {}
        for pair in self.flagged:
            if all(
                name.startswith(_REFERENCE) or versions.get(name) == self.versions[name] for name in pair.bots
            ):
                for name, other in pair.bots, pair.bots[::-1]:
                    found.setdefault(name, []).append(other)
        return {
            name: sorted(others, key=lambda each: not each.startswith(_REFERENCE))
            for name, others in found.items()
        }

    def save(self, folder: Path) -> None:
        (folder / FOLDER).mkdir(0o700, exist_ok=True)
        write_all(folder / FOLDER, {FILE: msgspec.json.encode(self).decode()})


def saved_likeness(folder: Path) -> Likeness | None:
    """It can be worked out again, so one that cannot be read is as good as none."""
    with suppress(OSError, msgspec.MsgspecError):
        likeness = msgspec.json.decode((folder / FOLDER / FILE).read_bytes(), type=Likeness)
        return likeness if likeness.format_version <= FORMAT_VERSION else None
    return None


def references(
    league: League, folder: Path, conditions: Conditions, pool: Pool, stop: Stop
) -> list[tuple[str, Ready]]:
    """The house bots and the starter, each with its version. The starters all follow the same rules."""
    field, starter = Field(league, folder, stop), folder.resolve() / FOLDER / "starter"
    remove(starter)
    write_starter("python", starter, league.game)
    bots = [BotSpec(name=_REFERENCE + level, house=level) for level in LEVELS]
    bots.append(BotSpec(name=f"{_REFERENCE}starter", source=str(starter)))
    prepared = prepare([*map(field.identify, bots)], conditions, pool, stop)
    ready = (bot for bot in prepared if isinstance(bot, Ready))
    return [(field.contents[bot.name].sha256, bot) for bot in ready]


def compare(gauntlet: Gauntlet) -> Likeness:
    names = sorted(gauntlet.versions, key=lambda name: (name.startswith(_REFERENCE), name))
    played = (
        [[each.moves[at][1] for at in each.choices] for each in gauntlet.rounds_of(name)] for name in names
    )
    rounds = [*zip(*played)]
    decisions, agreed = (each.tolist() for each in tally(rounds, len(names)))
    pairs = []
    for a, b in combinations(range(len(names)), 2):
        if not names[a].startswith(_REFERENCE):
            share = agreed[a][b] / max(count := decisions[a][b], 1)
            pairs.append(Pair((names[a], names[b]), round(share, 4), count, is_flagged(share, count)))
    pairs.sort(key=lambda pair: (not pair.flagged, -pair.agreement, -pair.decisions))
    flagged = sum(pair.flagged for pair in pairs)
    shown = pairs[: min(flagged, _SHOWN_PAIRS)]
    examples = [*_examples(gauntlet, names, rounds, shown)] if shown else []
    return Likeness(versions=gauntlet.versions, pairs=pairs[: max(flagged, _MOST_PAIRS)], examples=examples)


def _examples(
    gauntlet: Gauntlet, names: list[str], rounds: list[tuple[Choices, ...]], pairs: list[Pair]
) -> Iterator[Example]:
    """For each pair, the rounds in which they shared the most moves that few others made."""
    all_forks = [[*forks(round)] for round in rounds]
    for number, pair in enumerate(pairs):
        a, b = map(names.index, pair.bots)
        shared = [[each for each in round if a in each.bots and b in each.bots] for round in all_forks]
        rarity = [sum(_is_rare(fork, a, b) for fork in round) for round in shared]
        for deal in sorted(range(len(rounds)), key=lambda deal: -rarity[deal])[:_EXAMPLES]:
            round = gauntlet.rounds_of(pair.bots[0])[deal]
            notes = {round.choices[fork.depth]: _note(fork, a, b, pair.bots[1]) for fork in shared[deal]}
            record = replace(
                gauntlet.record(deal + 1, round),
                id=f"pair-{number + 1}-round-{deal + 1}",
                bots=tuple(
                    pair.bots[0] if seat == round.seat else "house:simple" for seat in range(gauntlet.players)
                ),
                notes=tuple(notes.get(index, "") for index in range(len(round.moves))),
            )
            yield Example(number, round.seat, min(notes, default=-1) + 1, record)


def _is_rare(fork: Fork, a: int, b: int) -> bool:
    move = fork.move_of(a)
    return move == fork.move_of(b) and 2 * (fork.moves.count(move) - 2) <= len(fork.bots) - 2


def _note(fork: Fork, a: int, b: int, name: str) -> str:
    if fork.move_of(a) != fork.move_of(b):
        return f"Here they part: {name} chose {fork.move_of(b)}."
    if others := len(fork.bots) - 2:
        alike = fork.moves.count(fork.move_of(a)) - 2
        return f"{name} chose this too, as did {alike} of the {others} others that came this far."
    return f"{name} chose this too. No other bot's round went this way."


def play_and_compare(
    league: League,
    bots: Iterable[tuple[str, Ready]],
    folder: Path,
    conditions: Conditions,
    pool: Pool,
    stop: Stop,
) -> Likeness:
    """Of these bots, each with its version. Their rounds, and the starter's copy, are kept in `folder`."""
    gauntlet = Gauntlet(folder, conditions)
    gauntlet.enter([*bots, *references(league, folder, conditions, pool, stop)])
    drive(pool, play_block, gauntlet, stop)
    stop.check()
    return compare(gauntlet)
