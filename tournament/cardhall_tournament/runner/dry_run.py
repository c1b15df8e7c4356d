"""--dry-run: builds each bot and tries it on one round. It stores nothing."""

from collections.abc import Callable

from cardhall_tournament.errors import Refusal
from cardhall_tournament.runner import admission
from cardhall_tournament.runner.blocks import Block
from cardhall_tournament.runner.folder import STORE_FILE, reading
from cardhall_tournament.runner.league import Bot, League
from cardhall_tournament.runner.pool import Pool
from cardhall_tournament.runner.sandbox import sandbox_for
from cardhall_tournament.runner.sitting import Settings


def dry_run(league: League, pool: Pool, settings: Settings, say: Callable[[str], None]) -> League:
    """The league as a run would play it."""
    admission.planned_games(league)
    if (settings.folder / STORE_FILE).exists():
        with reading(settings.folder) as store:
            admission.check_same_run(league, store.league(), settings.folder)
    sandbox = sandbox_for(league, settings.folder) if league.sandbox else None
    problems = admission.find_problems(league, pool, sandbox, settings.deadline, say)
    others = (Bot(name="", house="simple"),) * (league.players - 1)
    for bot in league.bots:
        if bot.house or bot.name in problems:
            continue
        # Not the league's seed: nobody may see its deals early.
        trial = Block(
            game=league.game,
            options=league.options | {"max_rounds": 1},
            league_seed="dry run",
            stage=0,
            table_id=0,
            bots=(bot, *others),
            seating=0,
            first_deal=1,
            last_deal=1,
            sandbox=sandbox,
            engine=settings.engine,
            trace=settings.trace,
        )
        pool.submit(trial)
        while not (finished := pool.collect(0.1)):
            pass
        result = finished[0][1]
        if not result.games:
            raise Refusal(f"while trying bot {bot.name!r}: {result.failure}")
        for fault, _ in result.games[0].faults:
            if fault.kind == "start":
                problems[bot.name] = fault.detail
            else:
                say(f"warning: {bot.name} would forfeit games ({fault.kind}): {fault.detail}")
    return admission.admit(league, problems, settings.skip_broken, say)
