"""What the standings, the pairings and the gate count. None of it reads a game's moves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from msgspec.json import decode

from cardhall_tournament.errors import Refusal
from cardhall_tournament.process.replies import MAX_USAGE_NAMES
from cardhall_tournament.scheduling.scheduler import Match, StoredTable
from cardhall_tournament.store.format.part import Part
from cardhall_tournament.store.format.schema import CHECKSUM, CURRENT
from cardhall_tournament.store.games import BySeat


class FaultRow(NamedTuple):
    table_id: int
    deal: int
    seating: int
    replay: int
    bot: str
    kind: str
    seat: int
    move_index: int
    detail: str
    log: str
    round: int


class Counts(Part):
    """`deals` is always the league's number of deals: games of later ones do not count."""

    def games(self, deals: int) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {CURRENT}", {"deals": deals}).fetchone()[0])

    def places(self, deals: int, players: int) -> Iterable[tuple[int, ...]]:
        """For each game: its table's id, its deal, its row, and the places in the order of the names."""
        query = f"SELECT table_id, deal, games.id, {_places(players)} FROM {CURRENT}"
        return self._db.execute(query, {"deals": deals})

    def deals_after(
        self, table: StoredTable, deal: int, deals: int
    ) -> Iterator[tuple[int, list[tuple[int, ...]]]]:
        """Each later deal, in order, with the places of those of its games that have been played."""
        query = f"""SELECT deal, {_places(len(table.names))} FROM games
                    WHERE table_id = ? AND deal > ? AND deal <= ? AND NOT set_aside ORDER BY deal"""
        with closing(self._db.execute(query, (table.id, deal, deals))) as rows:
            for number, games in groupby(rows, itemgetter(0)):
                yield number, [game[1:] for game in games]

    def rounds_of_deal(self, table: StoredTable, deal: int) -> list[tuple[BySeat, frozenset[int]]]:
        """Of a deal that was played by rounds, in order, each with the seats that forfeited."""
        query = f"""SELECT by_seat, (SELECT json_group_array(seat) FROM faults WHERE game_id = games.id),
                           checksum = {CHECKSUM}
                    FROM games LEFT JOIN plays ON game_id = id
                    WHERE table_id = ? AND deal = ? AND NOT set_aside ORDER BY round, seating"""
        rows = self._db.execute(query, (table.id, deal)).fetchall()
        if not all(is_whole for _, _, is_whole in rows):
            raise Refusal(f"a stored round of deal {deal:,} is damaged; running the gate again replaces it")
        return [(decode(row[0], type=BySeat), decode(row[1], type=frozenset[int])) for row in rows]

    def faults_of_deal(self, table: StoredTable, deal: int) -> list[tuple[str, str]]:
        """Each as its bot and its kind."""
        query = """SELECT bot, kind FROM games JOIN faults ON game_id = id
                   WHERE table_id = ? AND deal = ? AND NOT set_aside"""
        return self._db.execute(query, (table.id, deal)).fetchall()

    def matches(self, tables: Sequence[StoredTable], deals: int) -> list[Match]:
        query = f"""SELECT total({_place(1)} - {_place(0)}), total(margin), total((
                        SELECT total(CASE bot WHEN :first THEN -1 ELSE 1 END)
                        FROM faults WHERE game_id = games.id
                    )) FROM games WHERE table_id = :table AND deal <= :deals AND NOT set_aside"""
        matches = []
        for table in tables:
            row = self._db.execute(
                query, {"first": table.names[0], "table": table.id, "deals": deals}
            ).fetchone()
            matches.append(Match(table.names, *map(int, row)))
        return matches

    def faults(self, stage: int, deals: int) -> list[tuple[str, str, int]]:
        """Each bot and kind, with their number."""
        query = f"""SELECT bot, kind, count(*) FROM {CURRENT} JOIN faults ON game_id = games.id
                    WHERE stage = :stage GROUP BY bot, kind"""
        return self._db.execute(query, {"deals": deals, "stage": stage}).fetchall()

    def usage(self, deals: int) -> dict[str, dict[str, float]]:
        """By bot and name. Of a bot that makes up new names, those that it gave most often."""
        query = f"""SELECT bot, name, total(amount) FROM usage CROSS JOIN {CURRENT} AND games.id = game_id
                    GROUP BY bot, name ORDER BY count(*) DESC, name"""
        usage: dict[str, dict[str, float]] = defaultdict(dict)
        for bot, name, amount in self._db.execute(query, {"deals": deals}):
            if len(usage[bot]) < MAX_USAGE_NAMES:
                usage[bot][name] = int(amount) if amount.is_integer() else amount
        return {bot: dict(sorted(amounts.items())) for bot, amounts in usage.items()}


def _place(bot: int) -> str:
    return f"coalesce((SELECT place FROM places WHERE game_id = games.id AND bot = {bot:d}), 0)"


def _places(players: int) -> str:
    return ", ".join(map(_place, range(players)))
