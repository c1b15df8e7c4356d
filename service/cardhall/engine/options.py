"""A game's options: their defaults and ranges, and the check of what a user gives."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from cardhall.engine.errors import InvalidOptions, quote, suggest

Options = Mapping[str, int]
"""A game's options by name. A switch is a boolean, which Python counts as an integer."""


class Option(NamedTuple):
    """One of a game's options, as in `Option(name, default, about, least, most)`."""

    name: str
    """Its name, such as `knock_limit`."""
    default: int
    """A whole number, or `True` or `False` for a switch."""
    about: str
    """What it does, for people."""
    least: int = 0
    """A number's least value."""
    most: int = 1
    """A number's greatest value."""
    house_rule: bool = False  # It is off by default, and the rules that the pages show say when it is on.
    max_players: int | None = None  # The largest table with the option at its most, if that adds seats.

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)


class FrozenOptions(dict[str, int]):
    """A game's states and views all share one of these, so nobody may change it."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a game's options cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, int]]]:
        return FrozenOptions, (dict(self),)


MAX_TURNS = Option("max_turns", 200, "turns after which a round stops", 1, 10_000)


def usual_options(target: int) -> tuple[Option, ...]:
    """The options that every game has: `target`, with this default, and `max_rounds`."""
    return (
        Option("target", target, "points that win the game", 1, 1_000_000),
        Option("max_rounds", 200, "rounds after which the game ends as it stands", 1, 10_000),
    )


def resolve(game: str, known: tuple[Option, ...], given: Mapping[str, object]) -> FrozenOptions:
    """The game's options: as given, or else their defaults."""
    resolved = {option.name: option.default for option in known}
    for name in given:
        if name not in resolved:
            advice = suggest(name if isinstance(name, str) else "", resolved)
            raise InvalidOptions(f"{game} has no option {quote(name)}; {advice}")
    for option in known:
        if option.name in given:
            resolved[option.name] = _checked(option, given[option.name])
    return FrozenOptions(resolved)


def with_house_rules(known: tuple[Option, ...], stored: Options) -> Options:
    """A state or a view that an earlier release stored lists only the house rules that are on."""
    if len(stored) >= len(known):
        return stored
    return FrozenOptions({option.name: option.default for option in known if option.house_rule} | {**stored})


def _checked(option: Option, value: object) -> int:
    if (
        isinstance(value, int)
        and type(value) is type(option.default)
        and option.least <= value <= option.most
    ):
        return value
    wanted = "true or false" if option.is_switch else f"a whole number from {option.least} to {option.most:,}"
    raise InvalidOptions(f"the option {option.name} must be {wanted}, not {quote(value)}")
