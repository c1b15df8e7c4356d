"""Playing the ladder: its tables become blocks, and their results go to the store."""

import secrets
import time
from collections.abc import Collection
from itertools import count
from operator import truediv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cardhall_tournament.config.league import MAX_BOTS
from cardhall_tournament.contest.play.seats import Seat
from cardhall_tournament.contest.play.shares import EntrantShares
from cardhall_tournament.contest.state import State
from cardhall_tournament.errors import Failure
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.jobs import Conditions
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.bot_log import append_log
from cardhall_tournament.process.program import House, Program, Remote
from cardhall_tournament.scheduling.ladder import Contender, Ladder
from cardhall_tournament.scheduling.planner import MAX_BLOCK_DEALS
from cardhall_tournament.scheduling.remotes import Need, Remotes, need_of
from cardhall_tournament.store.contest.store import ContestStore

# A block is long enough to make its bots' start a small part of it, within these bounds.
_BLOCK_SECONDS = (2.0, 10.0)
_PLAY_PER_START = 20
_MODEL_GAMES = 100
_OUTAGE_SECONDS = 60


class Table(NamedTuple):
    seats: list[Seat]
    games: int
    began: float


class LadderPlay:
    def __init__(self, folder: Path, store: ContestStore, conditions: Conditions, remotes: Remotes) -> None:
        self._folder, self._store, self._conditions = folder, store, conditions
        self._state, self._contest = State(store), State(store).contest
        self._rng, self._shares, self._remotes = np.random.default_rng(), EntrantShares(), remotes
        self._models_rest_until = 0.0
        self._booked: list[list[int]] = []  # Tables that wait for a remote bot to finish another.
        self._ladder: Ladder | None = None
        self._seats: dict[int, Seat] = {}
        self._paces: dict[int, tuple[int, float]] = {}  # For each player, its games and their seconds.
        self._start_seconds = self._state.start_seconds
        self._unkept: list[tuple[Block, BlockResult, Table]] = []
        self.in_play: dict[int, Table] = {}  # By stage.
        # No final has so many stages, so no game of the ladder shares its id with one of a final.
        first = max(store.ladder.last_stage(), MAX_BOTS) + 1
        self._stages = count(first)
        with store.transaction():
            self._follow_options(first)

    def _follow_options(self, first_stage: int) -> None:
        """A replay needs the options of its own day, and a rating must not mix two games."""
        league = replace(self._contest.league, bots=(), duplicate=False, same_deals=False, seed=None)
        leagues = [each for each in self._state.leagues if each[0] < first_stage]
        if leagues and leagues[-1][1].all_options != league.all_options:
            self._store.players.start_afresh()
        if not leagues or leagues[-1][1].options != league.options:
            leagues.append((first_stage, league))
        self._state.leagues = leagues

    def refresh(self, seats: list[Seat]) -> None:
        """After the players or their ratings have changed. The first seat is the anchor's."""
        self._seats = {seat.player_id: seat for seat in seats}
        present = {player.id: player for player in self._store.players.present()}
        players = [present[id] for id in self._seats]
        self._paces = {player.id: (player.games, player.seconds) for player in players}
        contenders, anchor_games = [], self._store.players.games_against(players[0].id)
        for player in players:
            seat = self._seats[player.id]
            is_house = isinstance(seat.bot.program, House)
            figures = player.rating, player.games, player.information, anchor_games.get(player.id, 0)
            contenders.append(Contender(player.id, seat.side, is_house, *figures))
        self._ladder = Ladder(contenders, self._conditions.players, self._rng)
        for table in self.in_play.values():
            self._ladder.count_in([seat.player_id for seat in table.seats], table.games)

    def next_block(self, has_core: bool, cores: int) -> Block | None:
        ids = self._remote_table(cores) or (has_core and self._table(self._ids_of(Remote)))
        if not (ids and self._ladder):
            return None
        seats = sorted((self._seats[id] for id in ids), key=lambda seat: seat.bot.name)
        stage, games = next(self._stages), self._games_for(ids)
        self._ladder.count_in(ids, games)
        self.in_play[stage] = Table(seats, games, time.monotonic())
        block = Block(
            conditions=self._conditions,
            # Each game's seed is a hash of this, and so tells nothing of any other game.
            dealing=Dealing(secrets.token_hex(16), duplicate=False),
            stage=stage,
            table_id=stage,
            bots=tuple(seat.bot for seat in seats),
            seating=int(self._rng.integers(len(ids))),
            turns_seating=True,
            first_deal=1,
            last_deal=games,
        )
        self._remotes.begin(block)
        return block

    def _ids_of(self, kind: type) -> set[int]:
        return {id for id, seat in self._seats.items() if isinstance(seat.bot.program, kind)}

    def _remote_table(self, cores: int) -> list[int] | None:
        """With uploaded bots if there is room for their processes, and otherwise without.

        Two bots that each play one game at a time are never free at once, unless one waits for the other.
        """
        remote, recently = self._ids_of(Remote), time.monotonic() - _BLOCK_SECONDS[1]
        tables = [table for table in self.in_play.values() if table.began > recently]
        soon_free = remote & {seat.player_id for table in tables for seat in table.seats}
        self._booked = [ids for ids in self._booked if {*ids} <= self._seats.keys()]
        for ids in self._booked:
            if self._remotes.has_room(need_of([self._seats[id].bot for id in ids]), cores):
                self._booked.remove(ids)
                return ids
        self._booked = [ids for ids in self._booked if soon_free.intersection(ids)]
        unbooked = remote.difference(*self._booked)
        for has_process in True, False:
            needs = {id: Need((self._seats[id].bot.name,), has_process) for id in unbooked}
            free = {id for id, need in needs.items() if self._remotes.has_room(need, cores)}
            without = remote - free - (soon_free & unbooked) | (
                set() if has_process else self._ids_of(Program)
            )
            if table := free and self._table(without, free):
                if remote.intersection(table) <= free:
                    return [*table]
                self._booked.append([*table])
                return self._remote_table(cores)
        return None

    def _table(self, without: set[int], among: Collection[int] = ()) -> list[int] | None:
        if not self._ladder:
            return None
        table, resting = self._ladder.next_table, without | self._resting() | self._resting_models()
        # The house plays on if no table can be filled without it.
        return table(resting | self._resting_house(), among) or table(resting, among)

    def _resting_models(self) -> set[int]:
        """The organiser pays for their games, and the ladder has no end."""
        has_outage = time.monotonic() < self._models_rest_until
        return {
            id
            for id, (_, _, (_, program), *_) in self._seats.items()
            if isinstance(program, Program) and program.asks_model
            if has_outage or self._paces[id][0] >= _MODEL_GAMES
        }

    def _resting(self) -> set[int]:
        player_ids = {seat.entrant_id: id for id, seat in self._seats.items() if seat.entrant_id}
        in_play = [
            (seat.entrant_id, (time.monotonic() - table.began) / len(table.seats))
            for table in self.in_play.values()
            if not need_of([seat.bot for seat in table.seats]).remotes
            for seat in table.seats
            if seat.entrant_id
        ]
        return {player_ids[id] for id in self._shares.resting(player_ids, in_play)}

    def _resting_house(self) -> set[int]:
        """Never the anchor. Their time is counted under their players' ids, made negative."""
        _, *seats = self._seats.values()
        entrants = [seat.entrant_id for seat in seats if seat.entrant_id]
        house = [seat.player_id for seat in seats if isinstance(seat.bot.program, House)]
        return {id for id in house if self._shares.has_had_enough(-id, entrants)}

    def _games_for(self, ids: list[int]) -> int:
        """A new version's blocks are short, so that it soon meets many opponents."""
        games, seconds = zip(*(self._paces[id] for id in ids))
        if not all(games):
            return len(ids)
        wanted = min(max(_PLAY_PER_START * self._start_seconds, _BLOCK_SECONDS[0]), _BLOCK_SECONDS[1])
        size = min(wanted / max(sum(map(truediv, seconds, games)), 1e-6), min(games), MAX_BLOCK_DEALS)
        return int(max(size // len(ids), 1) * len(ids))

    def finish(self, block: Block, outcome: BlockResult | Failure) -> str:
        """Gives the machine's failure, if there was one."""
        table = self.in_play.pop(block.stage)
        result = BlockResult.of(outcome)
        self._remotes.finish(block, result)
        if result.is_outage:
            self._models_rest_until = time.monotonic() + _OUTAGE_SECONDS
        if result.games:
            self._unkept.append((block, result, table))
        # Each is charged its own moves and an even part of the rest, such as starts and a game cut short.
        moves = {name: times.total for name, times in result.times.items()}
        rest = max(time.monotonic() - table.began - sum(moves.values()), 0)
        if remotes := need_of(block.bots).remotes:  # Waiting costs nothing, but their opponents' moves do.
            rest, local = 0, sum(seconds for name, seconds in moves.items() if name not in remotes)
            moves |= dict.fromkeys(remotes, local / len(remotes))
        rest += _BLOCK_SECONDS[1] * bool(result.failure and not result.is_outage)
        for seat in table.seats:
            seconds = moves.get(seat.bot.name, 0) + rest / len(table.seats)
            self._shares.charge(seat.entrant_id or -seat.player_id, seconds)
        return result.failure

    def keep(self) -> None:
        finished, self._unkept = self._unkept, []
        for block, result, table in finished:
            self._start_seconds += (result.start_seconds - self._start_seconds) / 5
            with self._store.transaction():
                self._store.ladder.add(block, result, [seat.player_id for seat in table.seats])
                self._store.ladder.prune(self._contest.replays_mb << 20)
                self._state.start_seconds = self._start_seconds
            for id, _, (name, _), *_ in table.seats:
                games, seconds = self._paces.get(id, (0, 0.0))
                self._paces[id] = games + len(result.games), seconds + result.seconds_of(name)
                if text := result.logs[name]:
                    append_log(self._folder, name, text)
