"""The parts of an explanation. Their fields have the names of the protobuf messages' fields."""

from cardhall.engine.cards import Card
from cardhall.engine.state import Detail, Value


class Reason(Value, frozen=True):
    code: str
    cards: tuple[Card, ...]
    details: tuple[Detail, ...]
    seat: int | None = None


class Term(Value, frozen=True):
    """One line of a sum."""

    code: str
    operator: str
    value: int
    total: int  # After this line.
    cards: tuple[Card, ...]
    details: tuple[Detail, ...]
    seat: int | None = None


class Working(Value, frozen=True):
    """How a seat's points come about, from 0."""

    points: int
    terms: tuple[Term, ...]

    def plus(self, value: int, why: Reason) -> "Working":
        return self._then("+", value, self.points + value, why)

    def minus(self, value: int, why: Reason) -> "Working":
        return self._then("-", value, self.points - value, why)

    def times(self, value: int, why: Reason) -> "Working":
        return self._then("*", value, self.points * value, why)

    def _then(self, operator: str, value: int, total: int, why: Reason) -> "Working":
        term = Term(why.code, operator, value, total, why.cards, why.details, why.seat)
        return Working(total, (*self.terms, term))


class Play(Value, frozen=True):
    card: Card
    code: str
    seat: int | None = None  # Nobody, for the Center's lead in Sync'd.


class TrickExplanation(Value, frozen=True):
    round: int
    number: int
    code: str
    card: Card
    plays: tuple[Play, ...]
    winner: int | None = None


class RoundExplanation(Value, frozen=True):
    round: int
    ending: Reason
    seats: tuple[Working, ...]
    scores: tuple[int, ...]
    next: Reason


class GameExplanation(Value, frozen=True):
    ending: Reason
    seats: tuple[Working, ...]


class Explanation(Value, frozen=True):
    tricks: tuple[TrickExplanation, ...]
    rounds: tuple[RoundExplanation, ...]
    game: GameExplanation | None = None


ZERO = Working(0, ())


def reason(code: str, seat: int | None = None, cards: tuple[Card, ...] = (), **details: int) -> Reason:
    return Reason(code, cards, tuple(map(Detail, details, details.values())), seat)
