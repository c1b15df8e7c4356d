"""What a worker does with a block."""

import traceback

from cardhall_tournament.errors import Failure
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.match.paired_rounds import play_by_rounds
from cardhall_tournament.match.referee import Referee
from cardhall_tournament.process.processes import Halted


def play_block(block: Block) -> BlockResult:
    result = BlockResult(times={bot.name: MoveTimes() for bot in block.bots})
    try:
        if block.by_rounds:
            play_by_rounds(block, result)
        else:
            with Referee(block, result) as referee:
                for deal in block.deals:
                    result.games.append(referee.play(deal, block.seating_of(deal)))
    except Halted:
        pass
    except Failure as failure:
        result.failure = str(failure)
    except Exception:
        result.failure = f"a bug in Cardhall:\n{traceback.format_exc()}"
    return result
