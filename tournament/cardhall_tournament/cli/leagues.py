"""The commands that play: `run`, `match`, `gate` and `tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli import flags
from cardhall_tournament.cli.flags import BOT_HELP, LeagueFlags, PlaceFlags, RunFlags
from cardhall_tournament.errors import Refusal


def run(
    file: Annotated[Path, Argument(metavar="LEAGUE.toml", help="A league file.")],
    label: flags.Label = "",
    *,
    how: RunFlags,
) -> None:
    """Play a league from its file, or carry on with it.

    After any stop, the same command plays only the games that are missing.
    """
    from cardhall_tournament.cli.playing import play, warn
    from cardhall_tournament.config.league_file import read_league

    play(read_league(file, warn), file.stem, how, label)


def match(
    game: flags.Game,
    bots: Annotated[list[str], Argument(metavar="BOT BOT...", help=BOT_HELP)],
    deals: Annotated[
        int, Option(metavar="N", help="Play this many deals at each table. Each is one game in each seating.")
    ] = 100,
    label: flags.Label = "",
    *,
    described: LeagueFlags,
    how: RunFlags,
) -> None:
    """Play some bots against each other, and rank them.

    It is a round robin that needs no league file.
    """
    from cardhall_tournament.cli.playing import play
    from cardhall_tournament.cli.words import folder_name, league_of

    league = league_of(game, bots, deals, described)
    play(league, folder_name(league, "match"), how, label)


def gate(
    game: flags.Game,
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help=BOT_HELP)],
    baseline: flags.Baseline,
    max_deals: Annotated[
        int, Option(metavar="N", help="Give up as undecided after this many deals.")
    ] = 20_000,
    by_rounds: Annotated[
        bool,
        Option(
            "--by-rounds",
            help="Compare the bots round by round, which needs fewer games. A deal is then one game's "
            "worth of rounds.",
        ),
    ] = False,
    no_worse: Annotated[
        bool,
        Option(
            "--no-worse",
            help="Ask only that nothing was lost, as after a tidy-up. It makes --elo0 -20 and --elo1 0.",
        ),
    ] = False,
    elo0: Annotated[
        float | None,
        Option(metavar="ELO", help="The candidate's lead that should get a no. The default is 0."),
    ] = None,
    elo1: Annotated[
        float | None,
        Option(metavar="ELO", help="The candidate's lead that should get a yes. The default is 20."),
    ] = None,
    alpha: Annotated[float, Option(metavar="P", help="The chance of a wrong yes.")] = 0.05,
    beta: Annotated[float, Option(metavar="P", help="The chance of a wrong no.")] = 0.05,
    fail_on_fault: Annotated[
        bool,
        Option(
            "--fail-on-fault",
            help="Answer no at the candidate's first fault. Otherwise a fault only loses that game.",
        ),
    ] = False,
    skip_identical: Annotated[
        bool,
        Option(
            "--skip-identical",
            help="If the two bots are copies of each other, play nothing, and answer yes for --no-worse "
            "and otherwise no.",
        ),
    ] = False,
    *,
    described: LeagueFlags,
    how: RunFlags,
) -> None:
    """Say whether a new version of a bot is better than the old.

    It plays duplicate deals until a sequential test knows the answer, and exits with 0 for yes, 1 for no, and
    3 if it is undecided. If the baseline faults in each of its first ten games, it exits with 2. The verdict
    is the same at any --jobs, and after any stop. If the bots are equal, and --elo0 and --elo1 lie equally
    far on each side of 0, no number of deals can decide, and the gate soon warns you.

    A gate that was stopped carries on, and so does an undecided one with a higher --max-deals. Between house
    bots, archives, commits and sandboxed bots, the same command gives the stored verdict until a bot changes.
    A bot that runs in place, or that is given --read, can read files that are no part of its version, so a
    gate that has judged such a bot starts afresh.
    """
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
    league = league_of(game, [candidate, baseline], max_deals, described, question)
    if verdict := play(league, folder_name(league, "gate"), how):
        if verdict.reason == "baseline-retired":
            raise Refusal("the baseline cannot play, so there is nothing to judge the candidate against")
        raise Exit({"yes": 0, "no": 1, "undecided": 3}[verdict.verdict])


def tune(
    game: flags.Game,
    bot: Annotated[str, Argument(metavar="BOT", help=f"The bot to tune. {BOT_HELP}")],
    baseline: flags.Baseline,
    param: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=LOW..HIGH",
            help="Tune this variable, over whole numbers as in KNOCK=0..10, or over fractions as in "
            "RISK=0.0..1.0. You can repeat it.",
        ),
    ] = None,
    max_games: Annotated[
        int,
        Option(
            metavar="N",
            min=24,
            max=10_000_000,
            help="Play at most this many games, in the search and the closing gate together.",
        ),
    ] = 20_000,
    *,
    described: LeagueFlags,
    where: PlaceFlags,
) -> None:
    """Search for the best values of a bot's numbers.

    The bot reads them from its environment. The best values then play a gate on fresh deals, and the command
    exits with 0 whatever its verdict. It needs the extra `tune`.
    """
    from importlib.util import find_spec

    if not find_spec("optuna"):
        raise Refusal("tune needs the tune extra: pip install 'cardhall[tune]'")
    from msgspec.structs import replace

    from cardhall_tournament.cli.playing import play_tuning
    from cardhall_tournament.cli.words import folder_name, league_of
    from cardhall_tournament.config.league import with_env
    from cardhall_tournament.config.reading import at
    from cardhall_tournament.tuning.parameters import read_parameters
    from cardhall_tournament.tuning.tuner import CLOSING_GATE

    league = league_of(game, [bot, baseline], max_games, described, CLOSING_GATE)
    with at("--param"):
        parameters = read_parameters(param or [])
        if twice := league.bots[0].env.keys() & {parameter.name for parameter in parameters}:
            raise Refusal(f"{min(twice)} is also set by --env")
        named = with_env(league, {parameter.name: "" for parameter in parameters})
    league = replace(league, deals=max_games // league.players)
    play_tuning(league, parameters, folder_name(named, "tune"), RunFlags(**vars(where)))


COMMANDS = (run, match, gate, tune)
