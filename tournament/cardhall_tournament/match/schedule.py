"""Who sits where, and with which cards. Anyone may repeat these sums to check a league."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from cardhall.engine.state import Start
from cardhall_tournament.config.league import League

# A table is its bots' names, sorted by their UTF-8 bytes, which is how Python sorts text.
Table = tuple[str, ...]


def table_of(names: Iterable[str]) -> Table:
    return tuple(sorted(names))


def seats(players: int, deal: int, seating: int) -> list[int]:
    """For each seat, the index in the table of the bot that holds it.

    The order round the table is Walecki's: the last bot stays put, and the others follow a zigzag that
    is reversed on even deals and moved on by one every second deal. So within 2 * (players - 1) deals
    each bot follows each other twice. The seatings of a deal then turn that order round the table.
    """
    others = players - 1
    shift, backwards = divmod(deal - 1, 2)
    zigzag = [(shift + ((step + 1) // 2 if step % 2 else -(step // 2))) % others for step in range(others)]
    order = [*(reversed(zigzag) if backwards else zigzag), others]
    return order[seating:] + order[:seating]


def digest(*lines: object) -> str:
    return sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


class Dealing(NamedTuple):
    """How a league's games get their cards."""

    league_seed: str
    duplicate: bool = True
    same_deals: bool = False

    def game_seed(self, stage: int, deal: int, table: Table, seating: int, round: int = 0) -> str:
        """A game's seed is the SHA-256, in hex, of these lines, each of which ends in a line feed:

        1. the league's seed;
        2. the stage, which is the round of a Swiss or a knockout, and otherwise 1;
        3. the deal's number;
        4. each of the table's names, sorted by their UTF-8 bytes, unless `same_deals` is true;
        5. the seating's number, only if `duplicate` is false.

        In a gate by rounds, each round's seed is the SHA-256 of three lines: that seed, the word `round`, and
        the round's number.
        """
        names = () if self.same_deals else table
        seed = digest(self.league_seed, stage, deal, *names, *(() if self.duplicate else [seating]))
        # A round that is played by itself has a seed of its own, or a bot would get one bot_seed in them all.
        return digest(seed, "round", round) if round else seed


def round_number(start: Start | None) -> int:
    """Of a game that is one round, as its seed and its id have it. A whole game has 0."""
    return (start.round or 1) if start else 0


def dealing_of(league: League, seed: str) -> Dealing:
    return Dealing(seed, league.duplicate, league.same_deals)


def bot_seed(seed: str, seat: int) -> int:
    return int(digest(seed, "bot", seat)[:8], 16) >> 1


def seed_hash(league_seed: str) -> str:
    return sha256(league_seed.encode()).hexdigest()


def table_label(stage: int, table: Table) -> str:
    return digest(stage, *table)[:10]


def game_id(stage: int, table: Table, deal: int, seating: int, replay: int, round: int = 0) -> str:
    """It tells nothing of the cards.

    `replay` counts the times that these names have met anew in this stage.
    """
    whole = f"{table_label(stage, table)}-{deal}-{seating}" + (f"-{replay}" if replay > 1 else "")
    return f"{whole}-r{round}" if round else whole
