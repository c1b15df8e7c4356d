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


def public_record(record: Record, names: Mapping[str, str], owner: str | None = None) -> Record:
    """As the owner of one bot may see it, or else anybody."""
    record = own_record(record, record.bots.index(owner) if owner in record.bots else None)
    return replace(record, bots=tuple(names.get(name, "a former bot") for name in record.bots))


def own_record(record: Record, seat: int | None) -> Record:
    """Without the other seats' notes, or their faults' details, which may quote a log and so a source."""
    assert record.result
    faults = tuple(each if each.seat == seat else replace(each, detail="") for each in record.result.faults)
    notes = tuple(note * (move.seat == seat) for note, move in zip(record.notes, record.moves))
    return replace(record, result=replace(record.result, faults=faults), notes=notes if any(notes) else ())
