"""The commands for a bot's author: `new-bot` and `check-bot`."""

import json
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cardhall_tournament.cli import flags
from cardhall_tournament.errors import Refusal

if TYPE_CHECKING:
    from cardhall_tournament.check_bot.findings import Finding

_NICKNAMES = {"py": "python", "js": "javascript", "node": "javascript", "golang": "go", "rs": "rust"}


def new_bot(
    folder: Annotated[
        Path,
        Argument(
            metavar="DIR", help="The bot's folder, which is made if need be. Nothing in it is overwritten."
        ),
    ],
    language: Annotated[
        str,
        Option(
            "--language",
            metavar="LANGUAGE",
            help="One of python, javascript, go, rust, java and c, or llm for a bot that asks a language "
            "model.",
        ),
    ] = "python",
) -> None:
    """Write a working bot to start from.

    It plays every game, and each starter but llm needs only its language's standard library.
    """
    from cardhall.engine.errors import quote, suggest
    from cardhall_bots.starters import MAIN_FILES, write_starter
    from cardhall_tournament.config.reading import at
    from cardhall_tournament.text import printable

    language = _NICKNAMES.get(language.lower(), language.lower())
    starters = MAIN_FILES | {"llm": "bot.py"}
    if language not in starters:
        raise Refusal(f"--language: there is no starter in {quote(language)}; {suggest(language, starters)}")
    with at(folder):
        try:
            write_starter(language, folder)
        except FileExistsError as error:
            raise Refusal(
                f"{error.filename} is in the way, and is left as it was; choose another DIR"
            ) from None
    word = shlex.quote(os.path.join(".", folder) if str(folder).startswith("-") else str(folder))
    function, deals = ("prompt", "1 --max-tokens 1000000") if language == "llm" else ("choose", "20")
    print(printable(f"Wrote a bot. The function to change is {function}, in {folder / starters[language]}."))
    print("\nNext:")
    print(printable(f"  cardhall check-bot {word}"))
    print(printable(f"  cardhall match gin-rummy {word} house:simple --deals {deals}"))


def check_bot(
    bot: Annotated[
        str,
        Argument(metavar="BOT", help="A folder or archive with a bot.toml, a command line, or `git:REF`."),
    ],
    game: Annotated[
        str | None,
        Option(
            "--game",
            metavar="GAME",
            help="Try only this game, which may be a plug-in. By default it tries every built-in game.",
        ),
    ] = None,
    league_file: Annotated[
        Path | None,
        Option(
            "--league",
            metavar="FILE",
            help="Try it in whole games from every seat, with the game, table size, options, limits, "
            "libraries and sandbox of this league or contest file. You do not need the other bots.",
        ),
    ] = None,
    positions: Annotated[
        Path | None,
        Option(metavar="PATH", help="Only ask for a move in each position of this file or folder."),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the result here, as JUnit XML.")
    ] = None,
    as_json: Annotated[
        bool,
        Option(
            "--json",
            help="Print JSON with `passed` and a list of `checks`. Each has a `name`, its `figures`, a "
            "`detail`, and a `status` of ok, fail, skip or note.",
        ),
    ] = False,
    *,
    given: flags.BotFlags,
) -> None:
    """Check that a bot builds, starts and keeps the protocol.

    It exits with 0 if every check passes, 1 if one fails, and 2 if it could not check. A failure comes with
    advice, and with a temporary file of the lines that were sent. Without --league the check is kept short:
    the house finishes any game in which the bot has thought for over a second in all.
    """
    from cardhall_tournament.check_bot.findings import READS, have_passed
    from cardhall_tournament.check_bot.printing import print_finding
    from cardhall_tournament.cli.words import to_check
    from cardhall_tournament.config.positions import read_positions
    from cardhall_tournament.runner import checking
    from cardhall_tournament.text import say

    asked = read_positions(positions) if positions else []
    if asked and not (game or league_file):
        game = asked[0].record.game  # The sandbox shows a plug-in only if it is the league's.
    spec, league, brief_games = to_check(bot, game, league_file, given)
    if league.libraries:
        say("installing the league's libraries")

    def show(finding: "Finding", program: object) -> None:
        # With no league to fail it for, a bot that cannot even be read is bad input.
        if finding.name == READS and not league_file:
            raise Refusal(finding.detail)
        print_finding(finding, program)

    findings = checking.check_bot(spec, league, brief_games, (lambda *_: None) if as_json else show, asked)
    if junit:
        from cardhall_tournament.report.formats.junit import checks_xml
        from cardhall_tournament.writing import write_all

        write_all(junit.parent, {junit.name: checks_xml(findings)})
    if as_json:
        checks = [finding.as_json() for finding in findings]
        print(json.dumps({"passed": have_passed(findings), "checks": checks}, indent=2))
    elif failures := sum(finding.status == "fail" for finding in findings):
        print(f"\n{failures} {'check' if failures == 1 else 'checks'} failed.")
    elif asked:
        print("\nThe bot passes in every position.")
    else:
        print("\nThe bot can play in this league." if league_file else "\nThe bot keeps the protocol.")
    raise Exit(0 if have_passed(findings) else 1)


COMMANDS = (new_bot, check_bot)
