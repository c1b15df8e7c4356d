"""The rounds that every bot plays against house:simple: the same cards, seats and bot_seed for all."""

import secrets
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from cardhall import apply, legal
from cardhall.engine.record import RECORD_VERSION, Record
from cardhall.engine.state import SeatMove
from cardhall_bots.house import revision
from cardhall_tournament.errors import Failure
from cardhall_tournament.match import schedule
from cardhall_tournament.match.blocks import Block, BlockResult, Played, unpack_moves
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.process.program import House, Program

FOLDER = "similar"
_FORMAT_VERSION = 1
_ROUNDS_A_BLOCK = 50
_MOST_FAILURES = 3


def rounds_for(players: int) -> int:
    """For 60 entries, this stays within a tenth of the games of a final as `contest new` sets it up."""
    return 100 if players == 2 else 100 // players


def can_take_part(bot: Ready) -> bool:
    """A house bot does so once, under its own name. No remote bot may meet known cards, and models cost."""
    if isinstance(bot.program, House):
        return bot.name == f"house:{bot.program.level}"
    return isinstance(bot.program, Program) and not bot.program.asks_model


class Round(Struct, array_like=True):
    seat: int
    moves: list[tuple[int, str]]
    choices: list[int]  # The indexes of the bot's own moves that had an alternative, up to any fault.


class Gauntlet:
    """A feed for `drive`. Each version's rounds are kept in a file, which may be deleted at any time."""

    is_over = False

    def __init__(self, folder: Path, conditions: Conditions) -> None:
        self._folder, self._conditions = folder / FOLDER, conditions
        self.players = conditions.players
        self._folder.mkdir(0o700, exist_ok=True)
        if not (secret := self._folder / "seed").exists() or not secret.read_text():
            secret.write_text(secrets.token_hex(16))
        setup = conditions.game, conditions.players, sorted(conditions.options.items())
        seed = schedule.digest(
            secret.read_text(), _FORMAT_VERSION, *setup, revision(conditions.game, "simple")
        )
        self.dealing, self._size = schedule.Dealing(seed, same_deals=True), rounds_for(conditions.players)
        self.versions: dict[str, str] = {}  # Of the bots to compare, by name.
        self._rounds: dict[str, list[Round]] = {}  # By version.
        self._waiting: deque[tuple[str, Ready]] = deque()
        self.in_play: dict[int, tuple[str, Ready]] = {}  # By the id of its block's table.
        self._blocks = self._failures = 0

    def enter(self, bots: Iterable[tuple[str, Ready]]) -> None:
        """Each with its version. They take the place of those that were entered before."""
        by_name = {bot.name: (version, bot) for version, bot in bots if can_take_part(bot)}
        self.versions = {name: version for name, (version, _) in by_name.items()}
        by_version = dict(by_name.values())
        self._rounds = {each: self._rounds.get(each) or self._load(each) for each in by_version}
        in_play = {version for version, _ in self.in_play.values()}
        self._waiting = deque(each for each in by_version.items() if each[0] not in in_play)

    def _path(self, version: str) -> Path:
        return self._folder / f"{schedule.digest(self.dealing.league_seed, version)}.json"

    def _load(self, version: str) -> list[Round]:
        with suppress(OSError, msgspec.MsgspecError):
            return msgspec.json.decode(self._path(version).read_bytes(), type=list[Round])
        return []

    def rounds_of(self, name: str) -> list[Round]:
        return self._rounds[self.versions[name]]

    def next_job(self, has_core: bool) -> Block | None:
        while has_core and self._waiting:
            version, bot = self._waiting.popleft()
            if (played := len(self._rounds[version])) < self._size:
                self._blocks += 1
                self.in_play[self._blocks] = version, bot
                house = [Ready(f"house {seat}", House("simple")) for seat in range(1, self.players)]
                return Block(
                    conditions=self._conditions,
                    bots=(bot._replace(name=""), *house),
                    dealing=self.dealing,
                    table_id=self._blocks,
                    seating=played % self.players,
                    turns_seating=True,
                    first_deal=played + 1,
                    last_deal=min(played + _ROUNDS_A_BLOCK, self._size),
                    first_rounds=True,
                )
        return None

    def finish(self, block: Block, outcome: BlockResult | Failure) -> None:
        version, bot = self.in_play.pop(block.table_id)
        result = BlockResult.of(outcome)
        self._failures = self._failures + 1 if result.failure else 0
        if (rounds := self._rounds.get(version)) is not None and len(rounds) == block.first_deal - 1:
            rounds += map(self.round_of, result.games)
            self._waiting.appendleft((version, bot))
            if len(rounds) == self._size:
                self._path(version).write_bytes(msgspec.json.encode(rounds))
        if self._failures >= _MOST_FAILURES:
            raise Failure(f"the bots could not be compared: {result.failure}")

    def keep(self) -> None:
        pass

    def round_of(self, game: Played) -> Round:
        moves = [(each.seat, each.move) for each in unpack_moves(game.moves)]
        round = Round(game.seats.index(0), moves, [])
        end = min((each.fault.move_index for each in game.faults), default=None)
        state = self.record(game.deal, round).first_state()
        for index, (seat, move) in enumerate(moves[:end]):
            if seat == round.seat and len(legal(state, seat)) > 1:
                round.choices.append(index)
            state = apply(state, seat, move)
        return round

    def record(self, deal: int, round: Round) -> Record:
        game, players, options = self._conditions.game, self.players, self._conditions.options
        return Record(
            format_version=RECORD_VERSION,
            game=game,
            players=players,
            seed=self.dealing.game_seed(1, deal, (), 0, round=1),
            options=options,
            deals=(),
            moves=tuple(SeatMove(*move) for move in round.moves),
            bots=(),
        )
