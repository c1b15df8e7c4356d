"""What of a run may be published."""

from collections.abc import Mapping

from msgspec.structs import replace

from cardhall.engine.record import Record
from cardhall_tournament.config.league import Broken, League


def public_names(league: League, left_out: list[Broken]) -> dict[str, str]:
    """The names to publish. One that was never chosen is the bot's command or path, and is replaced."""
    bots = [(bot.name, bot.house or bot.is_named, f"bot {n}") for n, bot in enumerate(league.bots, 1)]
    bots += [(bot.name, bot.is_named, f"left-out bot {n}") for n, bot in enumerate(left_out, 1)]
    taken, names = {name for name, _, _ in bots}, {}
    for name, is_chosen, stand_in in bots:
        while stand_in in taken:
            stand_in += "'"
        names[name] = name if is_chosen else stand_in
    return names


def public_record(record: Record, names: Mapping[str, str]) -> Record:
    """A fault's detail may quote the bot's log, and through that its source."""
    assert record.result
    faults = tuple(replace(fault, detail="") for fault in record.result.faults)
    bots = tuple(names.get(name, "a former bot") for name in record.bots)
    return replace(record, bots=bots, result=replace(record.result, faults=faults))
