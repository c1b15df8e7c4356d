"""One bot in one seat: the table's messages become its requests, and its replies the seat's moves."""

from collections.abc import Callable
from contextlib import suppress
from secrets import randbits

from msgspec.structs import replace

from cardhall import IllegalMove, UnreadableMove
from cardhall.engine.errors import quote
from cardhall.engine.events import Event
from cardhall.engine.games import View, find_game
from cardhall.engine.options import resolve
from cardhall.engine.state import Outcome
from cardhall.engine.views import Observation
from cardhall.serialization.codec import from_message, read_options
from cardhall.v1 import tables_pb2 as pb
from cardhall_tournament.check_bot.advice import fault_advice
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.players import GRACE_SECONDS, Player, player_for
from cardhall_tournament.process.processes import Forfeit
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.supervision import Supervisor
from cardhall_tournament.sitting.client import Refused, TableClient
from cardhall_tournament.text import say

# With these the game has moved on while the bot thought, and the stream will tell how.
_TOO_LATE = ("STALE_STEP", "INVALID_STEP", "NOT_YOUR_TURN", "GAME_OVER", "RESIGNED")

TakeNote = Callable[[View, str], None]  # The view that a move answered, and the bot's note on it.


class Resigned(Exception):
    """The bot made a fault, and its seat has resigned. The message says what to mend."""


class Seat:
    def __init__(
        self,
        client: TableClient,
        key: str,
        bot: Ready,
        conditions: Conditions,
        take_note: TakeNote = lambda view, note: None,
    ) -> None:
        """The bot was prepared under `conditions`. The game and its options are the table's."""
        self._client, self._key, self._take_note = client, key, take_note
        self._bot, self._conditions = bot, conditions

    def play(self) -> pb.WatchResponse:
        """Gives the table as it ends. After any error but Resigned the seat is kept, and can be played on."""
        while True:
            table = self._client.call("GetTable", key=self._key)
            player = self._player_for(table)
            try:
                self._begin(player, table.observation.view.seat)
                if last := self._follow(player):
                    player.stop(GRACE_SECONDS)
                    return last
            except Forfeit as forfeit:
                with suppress(Refused):  # The game may have ended meanwhile.
                    self._client.call("Resign", key=self._key)
                what = f"bot {self._bot.name!r} forfeited ({forfeit.kind}), and its seat has resigned"
                raise Resigned(f"{what}: {self._explained(forfeit)}") from None
            finally:
                player.stop()
            say("the server has lost some moves, so the bot is started again and told the game as it stands")

    def _player_for(self, table: pb.GetTableResponse) -> Player:
        view = table.observation.view
        rules = find_game(view.game)
        options = dict(resolve(rules.id, rules.options, read_options(view.options)))
        conditions = replace(self._conditions, game=rules.id, players=len(table.seats), options=options)
        return player_for(self._bot, conditions, Supervisor())

    def _begin(self, player: Player, seat: int) -> None:
        try:
            player.begin(seat, randbits(31))
        except Forfeit as forfeit:  # It has done nothing at the table yet, so it can be mended and come back.
            raise Refusal(f"bot {self._bot.name!r} cannot play: {self._explained(forfeit)}") from None

    def _follow(self, player: Player) -> pb.WatchResponse | None:
        """None if the table goes back, as after a failover, since a bot cannot be told to forget."""
        untold: list[Event] = []
        step = answered = -1  # Messages before `answered` were sent before our last move was made.
        for table in self._client.watch(self._key):
            seen = table.observation
            if seen.view.step < step or any(event.step <= step for event in seen.events):
                return None
            step = seen.view.step
            untold += [from_message(Event, event) for event in seen.events]
            if seen.view.HasField("outcome"):
                player.end(from_message(Outcome, seen.view.outcome), tuple(untold))
                return table
            if seen.legal and step >= answered:
                observation, untold = replace(from_message(Observation, seen), events=tuple(untold)), []
                answered = self._answer(player, observation)
                if answered <= step:
                    return None
        raise AssertionError("the stream never ends")

    def _answer(self, player: Player, observation: Observation) -> int:
        """Gives the step that the table has reached by the time that it has the move."""
        said, view = player.act(observation), observation.view
        try:
            move = find_game(view.game).read(said).text  # So that nothing but a move leaves this machine.
            moved = self._client.call("Move", key=self._key, step=view.step, move=move)
        except (UnreadableMove, Refused) as refusal:
            if refusal.reason in (UnreadableMove.reason, IllegalMove.reason):
                legal = ", ".join(observation.legal)
                raise Forfeit("illegal", f"{quote(said)}: {refusal}\nlegal was: {legal}") from None
            if refusal.reason not in _TOO_LATE:
                raise
            say(f"the move of {self._bot.name} came too late: {refusal}")
            moved = self._client.call("GetTable", key=self._key, after_step=view.step)
        else:
            self._take_note(view, player.note)
        return int(moved.observation.view.step)

    def _explained(self, forfeit: Forfeit) -> str:
        program = self._bot.program
        assert isinstance(program, Program)  # A house bot cannot forfeit.
        fix = fault_advice(program, forfeit.kind, forfeit.detail, bool(self._conditions.sandbox))
        more = "\nTo give it more time, add --limit move_ms=N." * (forfeit.kind == "timeout")
        return f"{forfeit.detail}\n{fix}{more}"
