"""`cardhall check-bot`: preparing one bot with every check, as a league would play it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from cardhall_tournament.check_bot.checks import Check, answers, checklist
from cardhall_tournament.check_bot.findings import Finding, skipped
from cardhall_tournament.config.league import BotSpec, League
from cardhall_tournament.config.positions import Position
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.runner.admission import conditions_of
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.unpacking import scratch_folder
from cardhall_tournament.versions.version import Version


def check_bot(
    bot: BotSpec,
    league: League,
    brief_games: Sequence[str],
    show: Callable[[Finding, object], None],
    positions: Sequence[Position] = (),
) -> list[Finding]:
    """With `positions`, only those are checked. Each finding is shown as soon as it is known."""
    findings: list[Finding] = []
    # Many containers set this, and a bot that never flushes would then pass here and fail in the sandbox.
    bot = replace(bot, env={"PYTHONUNBUFFERED": ""} | bot.env)

    def note(name: str, finding: Finding) -> None:
        findings.append(finding)
        show(finding, version.program if isinstance(version, Version) else None)

    with scratch_folder() as scratch, closing(LocalPool(1)) as pool:
        settings = Settings(scratch)
        conditions = conditions_of(replace(league, bots=(*league.bots, bot)), settings)
        if conditions.sandbox:
            pool.check_sandbox(conditions.sandbox, settings.stop)
        # An entrant may well keep the league file in their bot's folder.
        version = Field(replace(league, bots=(), file=None), scratch, settings.stop).identify(bot)
        asking: list[Check] = [partial(answers, position=each) for each in positions]
        prepare([version], conditions, pool, settings.stop, asking or checklist(brief_games), note)
        for finding in () if positions else skipped(findings, brief_games or [league.game]):
            note(bot.name, finding)
    return findings
