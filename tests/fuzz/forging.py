"""Forged messages. Random bytes seldom make a whole pack, so the fuzzer's bytes edit a real message."""

from cardhall.engine.cards import PACK

NUMBERS = (*range(-2, 15), 31, 52, 53, 100, 199, 200, 10_000, 500_000_000, 2**31 - 1, -(2**31))
WORDS = (
    *PACK,
    *(
        "",
        "draw",
        "discard",
        "offer",
        "must-draw",
        "over",
        "bid",
        "play",
        "target",
        "max-rounds",
        "C",
        "CDHS",
    ),
    *("gin-rummy", "rummy", "rummy-500", "sipa", "syncd", "bid 1", "play AS", "7h", "XX", "XX=7H", "é" * 50),
)


class Choices:
    """Reads the fuzzer's bytes as a row of choices."""

    def __init__(self, data):
        self.left = data

    def pick(self, items):
        size = 1 if len(items) <= 256 else 2
        number, self.left = int.from_bytes(self.left[:size]), self.left[size:]
        return items[number % len(items)]


def _places(message):
    """Each field of the message, set or not, and those of the messages within it."""
    for field in message.DESCRIPTOR.fields:
        if field.name == "plugin":  # Only a plug-in has this, and its maps are not edited as lists are.
            continue
        yield message, field
        if field.message_type and field.is_repeated:
            for item in getattr(message, field.name):
                yield from _places(item)
        elif field.message_type and message.HasField(field.name):
            yield from _places(getattr(message, field.name))


def _scalar(field, choices):
    return choices.pick({field.TYPE_STRING: WORDS, field.TYPE_BOOL: (False, True)}.get(field.type, NUMBERS))


def _edit(message, choices):
    places = list(_places(message))
    owner, field = choices.pick(places)
    value, how = getattr(owner, field.name), choices.pick(("set", "add", "drop", "move", "swap", "clear"))
    if how == "clear":
        owner.ClearField(field.name)
    elif not field.is_repeated:
        value.SetInParent() if field.message_type else setattr(owner, field.name, _scalar(field, choices))
    elif how == "add" or not value:
        value.add() if field.message_type else value.append(_scalar(field, choices))
    else:
        index = choices.pick(range(len(value)))
        if how == "drop" or field.message_type:
            del value[index]
        elif how == "set":
            value[index] = _scalar(field, choices)
        else:  # These two keep the pack whole.
            alike = [getattr(m, f.name) for m, f in places if f.is_repeated and f.type == field.type]
            other = choices.pick(alike)
            if how == "swap" and other:
                at = choices.pick(range(len(other)))
                value[index], other[at] = other[at], value[index]
            else:
                moved = value[index:]
                del value[index:]
                other.extend(moved)


def forge(original, choices):
    message = type(original)()
    message.CopyFrom(original)
    for _ in range(8):
        if choices.left:
            _edit(message, choices)
    return message
