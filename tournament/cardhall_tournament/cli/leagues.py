"""The commands that play: `run`, `match` and `gate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli import flags
from cardhall_tournament.cli.flags import BOT_HELP, LeagueFlags, RunFlags
from cardhall_tournament.errors import Refusal


def run(
    file: Annotated[Path, Argument(metavar="LEAGUE.toml", help="A league file.")],
    label: flags.Label = "",
    out: flags.Out = None,
    jobs: flags.Jobs = None,
    max_time: flags.MaxTime = None,
    dry_run: flags.DryRun = False,
    skip_broken: flags.SkipBroken = False,
    trace: flags.Trace = False,
    metrics: flags.MetricsAddress = None,
    engine: flags.EngineAddress = None,
    engine_tls: flags.EngineTls = False,
    engine_ca: flags.EngineCa = None,
    engine_token_file: flags.EngineTokenFile = None,
    cluster: flags.ClusterAddress = None,
) -> None:
    """Play a league, or carry on with it."""
    from cardhall_tournament.cli.playing import play, warn
    from cardhall_tournament.config.league_file import read_league

    play(read_league(file, warn), file.stem, RunFlags.among(locals()))


def match(
    game: flags.Game,
    bots: Annotated[list[str], Argument(metavar="BOT BOT...", help=BOT_HELP)],
    deals: Annotated[
        int, Option(metavar="N", help="For each table. Each is played once in each seating.")
    ] = 100,
    label: flags.Label = "",
    players: flags.Players = None,
    seed: flags.SeedText = None,
    option: flags.GameOptions = None,
    limit: flags.LimitSettings = None,
    sandbox: flags.InSandbox = False,
    read: flags.ReadPaths = None,
    env: flags.Environment = None,
    out: flags.Out = None,
    jobs: flags.Jobs = None,
    max_time: flags.MaxTime = None,
    dry_run: flags.DryRun = False,
    skip_broken: flags.SkipBroken = False,
    trace: flags.Trace = False,
    metrics: flags.MetricsAddress = None,
    engine: flags.EngineAddress = None,
    engine_tls: flags.EngineTls = False,
    engine_ca: flags.EngineCa = None,
    engine_token_file: flags.EngineTokenFile = None,
    cluster: flags.ClusterAddress = None,
) -> None:
    """Play a league with no file."""
    from cardhall_tournament.cli.playing import play
    from cardhall_tournament.cli.words import folder_name, league_of

    league = league_of(game, bots, deals, LeagueFlags(players, seed, option, limit, sandbox, read, env))
    play(league, folder_name(league, "match"), RunFlags.among(locals()))


def gate(
    game: flags.Game,
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help=BOT_HELP)],
    baseline: flags.Baseline,
    max_deals: Annotated[
        int, Option("--max-deals", "--deals", metavar="N", help="Give up as undecided after this many.")
    ] = 20_000,
    by_rounds: Annotated[
        bool, Option("--by-rounds", help="Compare the bots round by round, which needs fewer games.")
    ] = False,
    no_worse: Annotated[
        bool, Option("--no-worse", help="Ask only that nothing was lost: -20 against 0 Elo.")
    ] = False,
    elo0: Annotated[
        float | None, Option(metavar="ELO", help="The lead that should get a no. Default: 0.")
    ] = None,
    elo1: Annotated[
        float | None, Option(metavar="ELO", help="The lead that should get a yes. Default: 20.")
    ] = None,
    alpha: Annotated[float, Option(metavar="P", help="The chance of a wrong yes.")] = 0.05,
    beta: Annotated[float, Option(metavar="P", help="The chance of a wrong no.")] = 0.05,
    fail_on_fault: Annotated[
        bool, Option("--fail-on-fault", help="Any fault of the candidate is a no.")
    ] = False,
    skip_identical: Annotated[
        bool, Option("--skip-identical", help="Answer at once if the two bots are copies of each other.")
    ] = False,
    players: flags.Players = None,
    seed: flags.SeedText = None,
    option: flags.GameOptions = None,
    limit: flags.LimitSettings = None,
    sandbox: flags.InSandbox = False,
    read: flags.ReadPaths = None,
    env: flags.Environment = None,
    out: flags.Out = None,
    jobs: flags.Jobs = None,
    max_time: flags.MaxTime = None,
    dry_run: flags.DryRun = False,
    skip_broken: flags.SkipBroken = False,
    trace: flags.Trace = False,
    metrics: flags.MetricsAddress = None,
    engine: flags.EngineAddress = None,
    engine_tls: flags.EngineTls = False,
    engine_ca: flags.EngineCa = None,
    engine_token_file: flags.EngineTokenFile = None,
    cluster: flags.ClusterAddress = None,
) -> None:
    """Is the candidate better? Exits 0 for yes, 1 for no, 3 if undecided."""
    from cardhall_tournament.cli.playing import play
    from cardhall_tournament.cli.words import folder_name, league_of
    from cardhall_tournament.config.league import Gate
    from cardhall_tournament.ratings.sequential import SequentialTest

    usual = (-20.0, 0.0) if no_worse else (0.0, 20.0)
    bounds = usual[0] if elo0 is None else elo0, usual[1] if elo1 is None else elo1
    question = Gate(*bounds, alpha, beta, fail_on_fault, skip_identical, by_rounds)
    try:
        SequentialTest(question.elo0, question.elo1, alpha, beta)
    except ValueError as error:
        raise Refusal(str(error)) from None
    league = league_of(
        game,
        [candidate, baseline],
        max_deals,
        LeagueFlags(players, seed, option, limit, sandbox, read, env),
        question,
    )
    if verdict := play(league, folder_name(league, "gate"), RunFlags.among(locals())):
        if verdict.reason == "baseline-retired":
            raise Refusal("the baseline cannot play, so there is nothing to judge the candidate against")
        raise Exit({"yes": 0, "no": 1, "undecided": 3}[verdict.verdict])


COMMANDS = (run, match, gate)
