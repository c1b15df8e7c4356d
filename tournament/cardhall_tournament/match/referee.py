"""Refereeing games: it asks each seat, applies its move, and deals with forfeits."""

from time import monotonic, time
from typing import Self

import cardhall
from cardhall import IllegalMove, UnreadableMove
from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES
from cardhall.engine.record import Fault
from cardhall.engine.state import Start, places
from cardhall_tournament.match import schedule
from cardhall_tournament.match.blocks import (
    NEVER_STARTED,
    Block,
    BlockResult,
    LoggedFault,
    Played,
    PlayedRound,
    pack_moves,
)
from cardhall_tournament.match.engines import Game, LocalGame, OneRound
from cardhall_tournament.match.move_times import MoveTimes, pack_seconds
from cardhall_tournament.match.players import GRACE_SECONDS, HousePlayer, Player, player_for
from cardhall_tournament.process.processes import HALT, Forfeit
from cardhall_tournament.process.supervision import Supervisor


class Referee:
    """Plays games with one process for each of a block's bots. Their times and logs go into `result`."""

    def __init__(self, block: Block, result: BlockResult) -> None:
        self._block, self._result, supervisor = block, result, Supervisor(block.conditions.relay)
        self._players = [player_for(bot, block.conditions, supervisor) for bot in block.bots]
        self._started = monotonic()

    def __enter__(self) -> Self:
        return self

    def play(self, deal: int, seating: int, start: Start | None = None) -> Played:
        """A whole game, or the one round at `start`."""
        played = GameInPlay(self._block, self._players, deal, seating, start).play()
        for bot, player in zip(self._block.bots, self._players):
            self._result.times[bot.name].add(MoveTimes.of(player.seconds))
            player.seconds.clear()
        return played

    def __exit__(self, *_: object) -> None:
        result, played = self._result, monotonic()
        for bot, player in zip(self._block.bots, self._players):
            player.stop(0 if HALT.is_set() else GRACE_SECONDS)
            result.logs[bot.name] = result.logs.get(bot.name, b"") + player.log.text()
            result.tokens += player.tokens
        starts = sum(player.start_seconds for player in self._players)
        result.start_seconds += starts + monotonic() - played
        result.play_seconds += played - self._started - starts


def places_after_forfeits(ranks: tuple[int, ...], forfeited: set[int]) -> tuple[int, ...]:
    """Those who forfeited tie for last, and the others keep their order."""
    kept = [place for seat, place in enumerate(ranks) if seat not in forfeited]
    return tuple(
        1 + (len(kept) if seat in forfeited else sum(other < place for other in kept))
        for seat, place in enumerate(ranks)
    )


class GameInPlay:
    def __init__(
        self, block: Block, players: list[Player], deal: int, seating: int, start: Start | None
    ) -> None:
        self._block, self._deal, self._seating, self._start = block, deal, seating, start
        self._table, round = tuple(bot.name for bot in block.bots), schedule.round_number(start)
        self._id = block.game_id(deal, seating, round)
        self._seed = block.dealing.game_seed(block.stage, deal, self._table, seating, round)
        self._seats = schedule.seats(len(players), deal, seating)
        self._entered = [players[index] for index in self._seats]
        self._seated = list(self._entered)  # With a stand-in for each seat that has forfeited.
        self._moves: list[tuple[int, str, float]] = []  # Each with its seat and its seconds.
        self._faults: list[LoggedFault] = []
        self._notes: dict[int, str] = {}

    def play(self) -> Played:
        began, whole = time(), self._new_game()
        game = OneRound(whole, self._start) if self._start else whole
        self._begin()
        seated, moves, read = self._seated, self._moves, GAMES[self._block.conditions.game].read
        while acting := game.acting_seats:
            # Seats that move at once are all asked from the same position.
            together = dict(zip(acting, map(game.observe, acting))) if len(acting) > 1 else None
            for seat in acting:
                observation = together[seat] if together else game.observe(seat)
                try:
                    said = seated[seat].act(observation)
                    move = read(said).text
                    game.apply(seat, move)
                except (Forfeit, IllegalMove, UnreadableMove) as fault:
                    if isinstance(seated[seat], HousePlayer):
                        raise
                    if not isinstance(fault, Forfeit):
                        fault = Forfeit("illegal", f"{quote(said)}: {fault}")
                    self._forfeit(seat, fault)
                    move = seated[seat].act(observation)
                    game.apply(seat, move)
                if seated[seat].note:
                    self._notes[len(moves)] = seated[seat].note
                moves.append((seat, move, seated[seat].seconds[-1]))
        outcome = game.outcome
        assert outcome
        for seat, player in enumerate(seated):
            player.end(outcome, game.observe(seat).events)
        round = self._played_round(whole, self._start) if self._start else None
        ranks = places(round.points) if round else outcome.places
        return Played(
            self._deal,
            self._seating,
            self._seats,
            outcome.scores,
            places_after_forfeits(ranks, {each.fault.seat for each in self._faults}),
            [player.requests for player in self._entered],
            self._faults,
            pack_moves(moves),
            pack_seconds([seconds for _, _, seconds in moves]),
            began,
            round,
            self._notes,
            [player.usage for player in self._entered],
        )

    def _new_game(self) -> Game:
        conditions = self._block.conditions
        setup = conditions.game, conditions.players, conditions.options, self._seed, self._start
        if conditions.engine is None:
            return LocalGame(*setup)
        from cardhall_tournament.match.remote import RemoteGame  # Only --engine pays for importing gRPC.

        return RemoteGame(conditions.engine, *setup)

    def _played_round(self, game: Game, start: Start) -> PlayedRound:
        rules, result, view = self._block.conditions, game.last_round, game.observe(0).view
        assert result
        points = tuple(seat.points for seat in result.seats)
        if not game.outcome:
            following = Start(view.round, view.scores, view.rounds_won, view.dealer)
            return PlayedRound(start, points, view.dealer, following)
        # The statistics draw on the last rounds of games too, so they need to know who would deal next.
        first = cardhall.start(rules.game, players=len(points), options=rules.options, start=start)
        return PlayedRound(start, points, GAMES[rules.game].next_dealer(first, result), None)

    def _begin(self) -> None:
        block = self._block
        for seat, player in enumerate(self._entered):
            player.log.begin_game(f"game {self._id}, seat {seat}")
            player.usage, name = {}, self._table[self._seats[seat]]
            try:
                if name in block.retired:
                    raise Forfeit("retired", "it faulted in each of its first ten games")
                if name in block.absent:
                    raise Forfeit("absent", "it was not connected for the final")
                player.begin(seat, schedule.bot_seed(self._seed, seat))
            except Forfeit as forfeit:
                self._forfeit(seat, forfeit, at_hello=forfeit.kind not in NEVER_STARTED)

    def _forfeit(self, seat: int, forfeit: Forfeit, at_hello: bool = False) -> None:
        player = self._seated[seat]
        player.give_up(forfeit)
        fault = Fault(seat, forfeit.kind, len(self._moves), forfeit.detail)
        self._faults.append(LoggedFault(fault, player.log.tail(), at_hello))
        self._seated[seat] = HousePlayer("simple")
        self._seated[seat].begin(seat, schedule.bot_seed(self._seed, seat))
