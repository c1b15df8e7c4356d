"""Before any game: building the bots, and leaving out those that cannot play."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.engine.errors import quote
from cardhall_tournament.config.commands import path_candidates
from cardhall_tournament.config.league import MAX_GAMES, Bot, League, LeftOut, side_of
from cardhall_tournament.errors import Refusal
from cardhall_tournament.match import protocol
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox, is_within, sandbox_for
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.runner.trials import try_bots
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.stop import Stop
from cardhall_tournament.versions.building import is_built
from cardhall_tournament.versions.field import Field


class Admitted(NamedTuple):
    league: League  # Without those left out.
    bots: dict[str, Bot]  # As the pool needs them in a block.
    left_out: list[LeftOut]
    sandbox: Sandbox | None


def check_size(league: League) -> None:
    if (games := planned_games(league)) > MAX_GAMES:
        raise Refusal(f"a league has at most {MAX_GAMES:,} games, and this would have {games:,}")


def admit(
    league: League, field: Field, pool: Pool, settings: Settings, say: Say, try_all: bool = False
) -> Admitted:
    """With `try_all`, or when broken bots may be skipped, each also plays a round against the house."""
    sandbox = sandbox_for(league, settings.folder, field.folder)
    if sandbox:
        pool.check_sandbox(sandbox, settings.stop)
    bots = _prepared(league, field, pool, sandbox, settings.stop, say)
    if try_all or settings.skip_broken:
        for name, fault in try_bots(league, bots.values(), pool, sandbox, settings):
            if fault.kind == "start":
                bots[name] = replace(bots[name], problem=fault.detail)
            elif try_all:
                say(f"warning: {name} would forfeit games ({fault.kind}): {fault.detail}")
    broken = [LeftOut(bot.name, bot.problem, bot.is_named) for bot in bots.values() if bot.problem]
    able = tuple(bot for bot in field.bots if not bots[bot.name].problem)
    _check_can_go_on(league, able, broken, settings.skip_broken)
    left_out = broken + not_entered(league)
    for each in left_out:
        say(f"left out: {_cannot_play(each)}")
    # A smaller Swiss has fewer rounds in which nobody meets twice.
    rounds = league.rounds and min(league.rounds, len(able) - 1 + len(able) % 2)
    return Admitted(replace(league, bots=able, rounds=rounds), bots, left_out, sandbox)


def not_entered(league: League) -> list[LeftOut]:
    return [LeftOut(name, cause, True) for name, cause in league.not_entered.items()]


def _prepared(
    league: League, field: Field, pool: Pool, sandbox: Sandbox | None, stop: Stop, say: Say
) -> dict[str, Bot]:
    bots: dict[str, Bot] = {}
    # Bots may share a folder or a copy, which is then built once.
    built: dict[object, Bot] = {}
    if league.libraries:
        say(f"the bots' libraries are {', '.join(league.libraries)}")
    for bot in field.bots:
        recipe = (bot.dir, bot.build, tuple(bot.env.items()))
        hello = protocol.hello(league.game, league.players, league.options, bot.limits)
        if bot.house or bot.problem:
            bots[bot.name] = bot
        elif recipe in built and bot.is_copy:
            bots[bot.name] = replace(built[recipe], name=bot.name, is_named=bot.is_named)
        elif recipe in built or not bot.build:
            bots[bot.name] = pool.prepare(replace(bot, build=()), sandbox, hello, stop)
        else:
            if not is_built(bot):
                say(f"building {bot.name}")
            bots[bot.name] = pool.prepare(bot, sandbox, hello, stop)
            if not bots[bot.name].problem:
                built[recipe] = bots[bot.name]
            _note_build(bot, field, say)
    return bots


def _note_build(bot: Bot, field: Field, say: Say) -> None:
    for name, files in field.in_place.items():
        if is_within(bot.dir, [files.bot.dir]) or is_within(files.bot.dir, [bot.dir]):
            remade = {*files.after_build()}.intersection(path_candidates(files.bot.run))
            if remade and name in field.unchanged:
                say(
                    f"warning: the build of {name} made another "
                    f"{quote(min(remade), 200)} from the same files. "
                    "If it reads files from elsewhere, name their folder in build, so that they count"
                )


def _cannot_play(bot: LeftOut) -> str:
    return f"bot {bot.name!r} cannot play: {bot.cause}"


def _check_can_go_on(league: League, able: Sequence[Bot], broken: list[LeftOut], skip_broken: bool) -> None:
    challenger = (league.challenger or league.names[0]) if league.format == "gauntlet" else None
    can_go_on = len({side_of(bot.name, bot.team) for bot in able}) >= league.players and all(
        bot.name not in (challenger, league.anchor) for bot in broken
    )
    if broken and not (skip_broken and can_go_on):
        lines = map(_cannot_play, broken + not_entered(league))
        raise Refusal("\n".join([*lines, *["--skip-broken plays the league with the others"] * can_go_on]))


def tell_copies(copies: list[list[str]], say: Say) -> None:
    for names in copies:
        more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
        say(
            f"these bots are copies of each other: {', '.join(quote(name, 200) for name in names[:10])}{more}"
        )
