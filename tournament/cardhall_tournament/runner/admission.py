"""Before a league's games: preparing its bots, and leaving out those that cannot play."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.check_bot.checks import Check, has_requirements, plays_one_round, starts_if_in_doubt
from cardhall_tournament.check_bot.dependencies import requirements_file
from cardhall_tournament.check_bot.findings import REQUIRES, Finding
from cardhall_tournament.config.league import Broken, League, most_rounds
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process.diagnosis import why_it_failed
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import sandbox_for
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.versions.field import Field
from cardhall_tournament.versions.version import Version


class Lineup(NamedTuple):
    league: League  # Without those left out.
    left_out: list[Broken]
    bots: dict[str, Ready]
    conditions: Conditions


def conditions_of(league: League, settings: Settings) -> Conditions:
    sandbox = sandbox_for(league, settings.folder, settings.copies or settings.folder)
    return Conditions(
        league.game,
        league.players,
        league.options,
        sandbox,
        settings.engine,
        settings.trace,
        relay=settings.remotes.relay,
    )


def admit(
    league: League, field: Field, pool: Pool, settings: Settings, say: Say, is_dry: bool = False
) -> Lineup:
    """In a dry run, or when broken bots may be skipped, each also plays a round against the house."""

    def warn(name: str, finding: Finding) -> None:
        if finding.name == REQUIRES and finding.status != "ok":
            say(f"warning: {name} lacks what its requirements.txt lists: {finding.detail}")
        elif is_dry and finding.status == "fail" and not finding.is_fatal:
            say(f"warning: {name} would forfeit games ({finding.figures}): {finding.detail}")

    conditions = conditions_of(league, settings)
    if conditions.sandbox:
        pool.check_sandbox(conditions.sandbox, settings.stop)
    if league.libraries:
        say(f"the bots' libraries are {', '.join(league.libraries)}")
    versions, checks = [*field.versions.values()], list[Check]()
    if is_dry or settings.skip_broken:
        checks = [plays_one_round]
    elif any(_may_be_in_doubt(version, conditions) for version in versions):
        checks = [starts_if_in_doubt]
    programs = (version.program for version in versions if isinstance(version, Version))
    if any(
        isinstance(each, Program) and not each.is_trusted and requirements_file(each) for each in programs
    ):
        checks.insert(0, has_requirements)
    prepared = prepare(versions, conditions, pool, settings.stop, checks, warn, say)
    bots = {bot.name: bot for bot in prepared if isinstance(bot, Ready)}
    broken = [bot for bot in prepared if isinstance(bot, Broken)]
    able = replace(league, bots=tuple(bot for bot in league.bots if bot.name in bots))
    _check_can_go_on(league, able, broken, settings.skip_broken)
    left_out = broken + not_entered(league)
    for each in left_out:
        say(f"left out: {_cannot_play(each)}")
    rounds = league.rounds and min(league.rounds, most_rounds(len(bots)))
    return Lineup(replace(able, rounds=rounds), left_out, bots, conditions)


def _may_be_in_doubt(version: Version | Broken, conditions: Conditions) -> bool:
    """If no bot may be, the games need not wait for a worker to say so."""
    bot = version.program if isinstance(version, Version) else None
    return isinstance(bot, Program) and bool(
        bot.build or why_it_failed(bot, bot.run, conditions.sandbox_of(bot))
    )


def without_bots(league: League, settings: Settings) -> Lineup:
    """For a run that needs no game to be played."""
    return Lineup(league, not_entered(league), {}, conditions_of(league, settings))


def not_entered(league: League) -> list[Broken]:
    return [Broken(name, cause, True) for name, cause in league.not_entered.items()]


def _cannot_play(bot: Broken) -> str:
    return f"bot {bot.name!r} cannot play: {bot.cause}"


def _check_can_go_on(league: League, able: League, broken: list[Broken], skip_broken: bool) -> None:
    challenger = (league.challenger or league.names[0]) if league.format == "gauntlet" else None
    can_go_on = len({*able.sides.values()}) >= league.players and all(
        bot.name not in (challenger, league.anchor) for bot in broken
    )
    if broken and not (skip_broken and can_go_on):
        lines = [*map(_cannot_play, broken + not_entered(league))]
        if can_go_on and not league.roster:
            lines.append("--skip-broken plays the league with the others")
        raise Refusal("\n".join(lines))


def tell_copies(copies: Sequence[list[str]], say: Say) -> None:
    for names in copies:
        shown = ", ".join(quote(name, 200) for name in names[:10])
        more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
        say(f"these bots are copies of each other: {shown}{more}")
