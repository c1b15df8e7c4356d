"""`cardhall history`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardhall_tournament.errors import Refusal


def history(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder.")],
    csv: Annotated[bool, Option("--csv", help="Print it as CSV.")] = False,
) -> None:
    """Print the standings of each time that a run was played."""
    from cardhall_tournament.report.formats.history import history_csv, history_text
    from cardhall_tournament.report.results import Results
    from cardhall_tournament.store.folder import reading

    with reading(folder) as store:
        results = Results(store, folder)
        if results.league.gate:
            raise Refusal(f"{folder} holds a {results.league.kind}, and only a league keeps a history")
        past = results.history()
    print(history_csv(past) if csv else history_text(past), end="")


COMMANDS = (history,)
