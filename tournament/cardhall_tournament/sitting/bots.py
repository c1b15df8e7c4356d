"""Getting bots ready for a table, before any seat is taken."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from cardhall.tables.state.names import MAX_NAME_LENGTH
from cardhall_tournament.check_bot.checks import Check
from cardhall_tournament.config.league import BotSpec, Broken, League
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.runner.admission import conditions_of
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.text import say
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import scratch_folder


@contextmanager
def prepared(league: League, checks: Sequence[Check]) -> Iterator[tuple[list[Ready], Conditions]]:
    """The league's bots, in its order. Their copies last as long as the `with`."""
    with scratch_folder() as scratch:
        settings = Settings(scratch)
        conditions = conditions_of(league, settings)
        with closing(LocalPool(1)) as pool:
            if conditions.sandbox:
                pool.check_sandbox(conditions.sandbox, settings.stop)
            versions = [*map(Field(league, scratch, settings.stop).identify, league.bots)]
            bots = prepare(versions, conditions, pool, settings.stop, checks, say=say)
        if broken := [bot for bot in bots if isinstance(bot, Broken)]:
            raise Refusal("\n".join(f"bot {bot.name!r} cannot play: {bot.cause}" for bot in broken))
        yield [bot for bot in bots if isinstance(bot, Ready)], conditions


def seat_name(bot: BotSpec) -> str:
    """What the others at a table see. A whole command would show them this machine's paths."""
    if bot.house:
        return f"{bot.house} bot"  # Only the server's own may be called house:LEVEL.
    files = [bot.source, *filter(os.path.isfile, bot.run[1:]), *bot.run]
    name = f"llm:{bot.model}" if bot.model else os.path.basename(next(filter(None, files), "bot"))
    return " ".join(name.split())[:MAX_NAME_LENGTH]
