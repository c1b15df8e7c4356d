"""`cardhall tune`."""

from typing import Annotated

from typer import Argument, Option

from cardhall_tournament.cli import flags
from cardhall_tournament.cli.flags import BOT_HELP, LeagueFlags, RunFlags
from cardhall_tournament.errors import Refusal


def tune(
    game: flags.Game,
    bot: Annotated[str, Argument(metavar="BOT", help=f"The bot to tune. {BOT_HELP}")],
    baseline: flags.Baseline,
    param: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=LOW..HIGH",
            help="A variable to tune, like KNOCK=0..10 or RISK=0.0..1.0. Repeatable.",
        ),
    ] = None,
    max_games: Annotated[
        int, Option(metavar="N", min=24, max=10_000_000, help="For the search and the closing gate together.")
    ] = 20_000,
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
    cluster: flags.ClusterAddress = None,
) -> None:
    """Search for the best values of a bot's numbers."""
    from importlib.util import find_spec

    if not find_spec("optuna"):
        raise Refusal("tune needs the tune extra: pip install 'cardhall[tune]'")
    from msgspec.structs import replace

    from cardhall_tournament.cli.tuning import play_tuning
    from cardhall_tournament.cli.words import folder_name, league_of
    from cardhall_tournament.config.league import with_env
    from cardhall_tournament.config.reading import at
    from cardhall_tournament.tuning.parameters import read_parameters
    from cardhall_tournament.tuning.tuner import CLOSING_GATE

    league_flags = LeagueFlags(players, seed, option, limit, sandbox, read, env)
    league = league_of(game, [bot, baseline], max_games, league_flags, CLOSING_GATE)
    with at("--param"):
        parameters = read_parameters(param or [])
        if twice := league.bots[0].env.keys() & {parameter.name for parameter in parameters}:
            raise Refusal(f"{min(twice)} is also set by --env")
        named = with_env(league, {parameter.name: "" for parameter in parameters})
    league = replace(league, deals=max_games // league.players)
    play_tuning(league, parameters, folder_name(named, "tune"), RunFlags.among(locals()))


COMMANDS = (tune,)
