"""The bots that are ready to play on the ladder: the house's, the organiser's, and each entrant's version."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cardhall_bots.house import LEVELS
from cardhall_tournament.check_bot.checks import starts_if_in_doubt
from cardhall_tournament.config.league import BotSpec, Broken, side_of
from cardhall_tournament.contest.contest_file import with_api_keys
from cardhall_tournament.contest.disk import bot_of
from cardhall_tournament.contest.final import house_bots
from cardhall_tournament.contest.state import State
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.runner.settings import Say
from cardhall_tournament.stop import Stop
from cardhall_tournament.store.contest.entrants import Entrant
from cardhall_tournament.store.contest.store import ContestStore
from cardhall_tournament.store.contest.uploads import Upload
from cardhall_tournament.versions.copies import COPIES
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import remove

_LOAD_SECONDS = 0.3  # At a time, so that sending many entries to a cluster holds up no check.
_RETRY_SECONDS = 60


class Seat(NamedTuple):
    player_id: int
    version: str
    bot: Ready
    side: str
    entrant_id: int | None = None


class Seats:
    def __init__(
        self, folder: Path, store: ContestStore, conditions: Conditions, pool: Pool, stop: Stop
    ) -> None:
        self._folder, self._store, self._conditions = folder, store, conditions
        self._pool, self._stop, self._league = pool, stop, State(store).contest.league
        self._field = Field(self._league, folder, stop)
        self._others: list[Seat] = []
        self.entries: dict[int, Seat] = {}  # By entrant.
        self.setbacks: dict[int, tuple[float, str]] = {}  # By entrant: until when they wait, and why.
        self._present: set[int] = set()

    @property
    def all(self) -> list[Seat]:
        return [*self._others, *self.entries.values()]

    def add_house(self, say: Say) -> None:
        """The first is the anchor of the ratings. With the house alone, one entrant fills a table."""
        listed = [*with_api_keys(self._league).bots]
        levels = [level for level in LEVELS if all(bot.house != level for bot in listed)]
        bots = listed + [BotSpec(name=f"house:{level}", house=level) for level in levels]
        bots += house_bots(self._league.players - 1 - len(bots), bots)
        bots.sort(key=lambda bot: bot.house != "simple")
        versions = [*map(self._field.identify, bots)]
        prepared = prepare(versions, self._conditions, self._pool, self._stop, [starts_if_in_doubt])
        with self._store.transaction():
            for spec, bot in zip(bots, prepared):
                if isinstance(bot, Broken):
                    say(f"bot {bot.name!r} cannot play: {bot.cause}")
                    continue
                contents = self._field.contents[bot.name]
                id = self._store.add_player(bot.name, contents, None, None)
                self._others.append(Seat(id, contents.sha256, bot, side_of(spec.name, spec.team)))
            State(self._store).anchor = self._others[0].player_id

    def follow(self, entrants: dict[int, Entrant]) -> bool:
        """Seats each active entrant's version that counts. Gives whether anything has changed."""
        before, until = self.all, time.monotonic() + _LOAD_SECONDS
        counting = self._store.uploads.counting()
        uploads = {id: each for id, each in counting.items() if id in entrants and entrants[id].is_active}
        self.setbacks = {id: each for id, each in self.setbacks.items() if time.monotonic() < each[0]}
        self.entries = {
            id: seat._replace(side=side_of(entrants[id].name, entrants[id].team))
            for id, seat in self.entries.items()
            if id in uploads
        }
        for id, upload in uploads.items():
            is_seated = id in self.entries and self.entries[id].version == upload.version
            if not (is_seated or upload.is_stale or id in self.setbacks) and time.monotonic() < until:
                self._seat(entrants[id], upload)
        # Until it has been seated again, the version that an entrant had before stays on the leaderboard.
        waiting = uploads.keys() - self.entries.keys()
        stays = (
            [each.id for each in self._store.players.present() if each.entrant_id in waiting]
            if waiting
            else []
        )
        if (present := {*stays, *(seat.player_id for seat in self.all)}) != self._present:
            with self._store.transaction():
                self._store.players.set_present(present)
            self._present = present
        return self.all != before

    def _seat(self, entrant: Entrant, upload: Upload) -> None:
        store, spec = self._store, bot_of(entrant, upload, self._league, self._folder)
        player = store.players.with_version(entrant.name, upload.version or "")
        version = self._field.recall(spec, store.versions.get(player.id)) if player else None
        if not (player and version):
            with store.transaction():
                store.uploads.make_stale(upload.id)
            return
        [bot] = prepare([version], self._conditions, self._pool, self._stop)
        if isinstance(bot, Broken):  # It has been built on this machine, so the fault is the cluster's.
            self.setbacks[entrant.id] = time.monotonic() + _RETRY_SECONDS, f"{bot.name} waits: {bot.cause}"
        else:
            self.entries[entrant.id] = Seat(
                player.id, player.version, bot, side_of(spec.name, spec.team), entrant.id
            )

    def remove_unused_copies(self, in_use: Iterable[str]) -> None:
        """Only while nothing is being checked. An upload that is chosen again is built and checked again."""
        used: set[str | None] = {*in_use, *(seat.version for seat in self.all)}
        used.update(upload.version for upload in self._store.uploads.counting().values())
        for path in (self._folder / COPIES).glob("*"):
            if path.name[:64] not in used:
                remove(path)
