"""The first step of a run, which reads no bot and writes nothing: may this league be played here?"""

from collections.abc import Sequence
from pathlib import Path

from cardhall_tournament.config.league import MAX_GAMES, Broken, League, with_stored_defaults
from cardhall_tournament.errors import Refusal
from cardhall_tournament.scheduling.formats import planned_games


def plan(league: League, stored: League | None, left_out: Sequence[Broken], folder: Path) -> League:
    """The league as it is to be played. `stored` and `left_out` are of the last run in the folder."""
    if (games := planned_games(league)) > MAX_GAMES:
        raise Refusal(f"a league has at most {MAX_GAMES:,} games, and this would have {games:,}")
    if stored is None:
        return league
    league = with_stored_defaults(league, stored)
    if differences := _differences(league, stored):
        raise Refusal(f"{folder} holds another run: {differences[0]}. Give this one another --out")
    # An entry that has broken or been mended since does not make another field.
    unsteady = {*league.not_entered, *(bot.name for bot in left_out)}
    before, now = ([name for name in each.names if name not in unsteady] for each in (stored, league))
    if league.has_stages and (before, stored.deals) != (now, league.deals):
        raise Refusal(
            f"{folder} holds a {league.format} with other bots or deals, or the bots in another order, "
            "and its pairings depend on those. Give this one another --out"
        )
    return league


def _differences(league: League, stored: League) -> list[str]:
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
    if stored.game == league.game:
        differences += [
            f"its option {name} is {str(value).lower()}"
            for name, value in stored.all_options.items()
            if league.all_options.get(name) != value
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
    return differences
