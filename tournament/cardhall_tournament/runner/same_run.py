"""Whether a league may carry on in the folder of an earlier run."""

from collections.abc import Collection
from pathlib import Path

from cardhall_tournament.config.league import League
from cardhall_tournament.errors import Refusal


def check_same_run(league: League, stored: League | None, folder: Path) -> None:
    if stored is None:
        return
    differences = [
        f"its {name} is {getattr(stored, name)}"
        for name in ("game", "format")
        if getattr(stored, name) != getattr(league, name)
    ]
    if stored.kind != league.kind:
        differences.insert(0, f"it is a {stored.kind}, not a {league.kind}")
    elif stored.by_rounds != league.by_rounds:
        differences.insert(0, "it was played by rounds" if stored.by_rounds else "it played whole games")
    if stored.players != league.players:
        differences.append(f"it has {stored.players} players at a table")
    differences += [
        f"its option {name} is {str(value).lower()}"
        for name, value in stored.options.items()
        if league.options.get(name) != value
    ]
    if stored.game == league.game:
        differences += [
            f"it is played without {name}" for name in league.options if name not in stored.options
        ]
    if stored.sandbox != league.sandbox:
        differences.append(f"its games were played {'in' if stored.sandbox else 'outside'} the sandbox")
    differences += [
        f"it has {name} = {str(getattr(stored, name)).lower()}"
        for name in ("duplicate", "same_deals")
        if getattr(stored, name) != getattr(league, name)
    ]
    if stored.seed != league.seed:
        differences.append("it has another seed")
    if not {*stored.names} & {*league.names}:
        differences.append("it has none of these bots")
    if differences:
        raise Refusal(f"{folder} holds another run: {differences[0]}. Give this one another --out")


def check_same_field(league: League, stored: League | None, left_out: Collection[str], folder: Path) -> None:
    """An entry that has broken or been mended since, as those in `left_out` have, is no other field."""
    if not stored or not league.has_stages:
        return
    before, now = ([name for name in each.names if name not in left_out] for each in (stored, league))
    if (before, stored.deals) != (now, league.deals):
        raise Refusal(
            f"{folder} holds a {league.format} with other bots or deals, or the bots in another order, "
            "and its pairings depend on those. Give this one another --out"
        )
