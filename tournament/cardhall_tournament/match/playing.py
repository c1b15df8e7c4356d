"""What a worker does with a block."""

import traceback

from cardhall.engine.games.installed import culprit
from cardhall.engine.state import Start
from cardhall_tournament.errors import Failure, Outage
from cardhall_tournament.match.blocks import Block, BlockResult, Played
from cardhall_tournament.match.judging import Judging, judge
from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.match.players import Unreached
from cardhall_tournament.match.referee import Referee
from cardhall_tournament.process.processes import Halted


def play_or_judge(job: Block | Judging) -> object:
    return judge(job) if isinstance(job, Judging) else play_block(job)


def play_block(block: Block) -> BlockResult:
    result = BlockResult(times={bot.name: MoveTimes() for bot in block.bots})
    try:
        if block.by_rounds:
            _play_by_rounds(block, result)
        else:
            start = first_round(len(block.bots)) if block.first_rounds else None
            with Referee(block, result) as referee:
                for deal in block.deals:
                    result.games.append(referee.play(deal, block.seating_of(deal), start))
    except Halted:
        pass
    except Unreached as unreached:
        result.unreached = unreached.name
    except Failure as failure:
        result.failure, result.is_outage = str(failure), isinstance(failure, Outage)
    except Exception as error:
        result.failure = f"a bug in {culprit(error)}: {error!r}\n{traceback.format_exc()}"
    return result


def _play_by_rounds(block: Block, result: BlockResult) -> None:
    """Each pass has processes of its own and plays every deal in one seating, so none meets a deal twice.

    The first pass plays the real game, and the others repeat its rounds. A deal goes into `result` once the
    last pass has played it.
    """
    players = len(block.bots)
    deals: dict[int, list[Played]] = {}
    with Referee(block, result) as referee:
        for deal in block.deals:
            deals[deal] = _real_game(referee, deal, players)
    starts = {deal: [game.round.start for game in games if game.round] for deal, games in deals.items()}
    for turn in range(1, players):
        with Referee(block, result) as referee:
            for deal in block.deals:
                deals[deal] += [referee.play(deal, (deal + turn) % players, start) for start in starts[deal]]
                if turn == players - 1:
                    result.games += deals.pop(deal)


def first_round(players: int) -> Start:
    return Start(1, (0,) * players, (0,) * players, players - 1)


def _real_game(referee: Referee, deal: int, players: int) -> list[Played]:
    rounds = []
    start: Start | None = first_round(players)
    while start:
        rounds.append(game := referee.play(deal, deal % players, start))
        assert game.round
        start = None if game.faults else game.round.next_start  # A forfeit settles the game.
    return rounds
