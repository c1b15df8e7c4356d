"""The commands that seat bots at tables: `play` and `sit`."""

import os
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli import flags, serve
from cardhall_tournament.errors import Refusal

if TYPE_CHECKING:
    from cardhall_tournament.config.league import League

_Many = list[str] | None


def play(
    game: Annotated[
        str | None,
        Argument(
            metavar="[GAME]", help="A game that `cardhall games` lists. Without it, you choose on the page."
        ),
    ] = None,
    bots: Annotated[_Many, Argument(metavar="[BOT]...", help=flags.BOT_HELP)] = None,
    http: Annotated[str, Option(metavar="ADDR", help="Serve the page here.")] = "127.0.0.1:8080",
    tables: Annotated[Path, Option(metavar="FILE", help="Keep the games here.")] = Path("runs/tables.db"),
    option: flags.GameOptions = None,
    env: flags.Variables = None,
    *,
    given: flags.BotFlags,
) -> None:
    """Play in your browser, against bots or friends.

    You get one seat, and the bots get the others. `house:simple` takes any that the game needs besides.
    """
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    from cardhall.server.settings import HttpSettings, Settings

    if game is None and (option or env or given != flags.BotFlags()):
        raise Refusal("those flags are for a game and its bots, so name the GAME")
    settings = Settings(
        listen="127.0.0.1:0",
        http=http,
        metrics=None,
        clients=HttpSettings(max_streams=serve.MAX_WATCHERS),
        workers=1,
        token=None,
        cors_origins=(),
        max_connection_age=None,
        drain=0,
        log_level="warning",
        tables=str(tables),
        table_days=serve.TABLE_DAYS,
        tables_per_minute=serve.TABLES_PER_MINUTE,
    )
    league = _opponents(game, bots or [], given, option, env) if game else None
    tables.parent.mkdir(parents=True, exist_ok=True)
    # It needs the web extra, which the settings have checked.
    from cardhall_tournament.sitting import hosting

    if hosting.play(settings, league) == signal.SIGINT:
        raise Exit(130)


def sit(
    bot: Annotated[str, Argument(metavar="BOT", help=flags.BOT_HELP)],
    invitation: Annotated[
        str, Argument(metavar="INVITATION", help="A link, in quotes, or a bare invitation.")
    ],
    to: Annotated[str | None, Option(metavar="URL", help="The server, if the invitation is no link.")] = None,
    name: Annotated[
        str | None,
        Option(
            "--name",
            metavar="TEXT",
            help="The name that the others see. The default is that of the bot's folder or file.",
        ),
    ] = None,
    env: flags.Variables = None,
    *,
    given: flags.BotFlags,
) -> None:
    """Seat a bot at any server's table.

    It exits with 0 when the game is over, with 1 if the bot forfeits, and with 2 if the bot cannot start. If
    you stop it, the same command carries on. It knows the seat again by a secret in
    `~/.local/state/cardhall/`, or under XDG_STATE_HOME if that is set.
    """
    from msgspec.structs import replace

    from cardhall_tournament.sitting import invitations, seat, visiting
    from cardhall_tournament.text import printable, say

    invited = invitations.read_invitation(invitation, to)
    league = _opponents(invited.game or "gin-rummy", [bot], given, None, env)
    try:
        print(printable(visiting.sit(replace(league, bots=league.bots[:1]), invited, name)))
    except seat.Resigned as fault:
        say(str(fault))
        raise Exit(1) from None


def _opponents(game: str, bots: list[str], given: flags.BotFlags, option: _Many, env: _Many) -> "League":
    """A league of all the seats but one. house:simple takes any that the game needs besides."""
    from msgspec.structs import replace

    from cardhall.engine.games import find_game
    from cardhall_tournament.cli.words import league_of

    players = max(len(bots) + 1, min(find_game(game).hand_sizes))
    chosen = flags.LeagueFlags(**vars(given), players=players, option=option, env=env)
    league = league_of(game, bots + ["house:simple"] * (players - len(bots)), 1, chosen)
    return replace(league, bots=league.bots[:-1])


COMMANDS = (play, sit)
