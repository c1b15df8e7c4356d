"""The numbers that are tuned, and the trials that try them."""

import math
import re

from msgspec import Struct

from cardhall.engine.errors import quote
from cardhall_tournament.errors import Refusal

MAX_PARAMETERS = 20
_WHOLE = "[-+]?[0-9]{1,15}"
_NUMBER = r"[-+]?[0-9]{1,15}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?"

Values = dict[str, int | float]


class Parameter(Struct, frozen=True):
    name: str
    low: int | float
    high: int | float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int)


class Trial(Struct):
    values: Values
    scores: list[float]  # One for each level of the search that it has reached.
    faults: int

    def merit(self) -> tuple[int, float]:
        """A longer trial comes before a shorter one, which may owe its score to luck."""
        return len(self.scores), self.scores[-1]


def read_parameters(texts: list[str]) -> list[Parameter]:
    if not 1 <= len(texts) <= MAX_PARAMETERS:
        raise Refusal(f"give 1 to {MAX_PARAMETERS} of them, such as --param KNOCK=0..10")
    parameters: dict[str, Parameter] = {}
    for parameter in map(_read, texts):
        if parameters.setdefault(parameter.name, parameter) is not parameter:
            raise Refusal(f"{parameter.name} is given twice")
    return [parameters[name] for name in sorted(parameters)]


def _read(text: str) -> Parameter:
    parts = re.fullmatch(rf"\s*([A-Za-z_][A-Za-z0-9_]*)\s*=\s*({_NUMBER})\s*\.\.\s*({_NUMBER})\s*", text)
    if not parts:
        raise Refusal(f"write {quote(text)} as NAME=LOW..HIGH, like KNOCK=0..10 or RISK=0.0..1.0")
    name, *ends = parts.groups()
    low, high = map(int if all(re.fullmatch(_WHOLE, end) for end in ends) else float, ends)
    if not 0 < high - low < math.inf:
        raise Refusal(f"in {quote(text)}, the first number must be below the second, and both finite")
    return Parameter(name, low, high)


def environment(values: Values) -> dict[str, str]:
    return {name: repr(value) for name, value in values.items()}


def values_text(values: Values) -> str:
    return " ".join(f"{name}={text}" for name, text in environment(values).items())
