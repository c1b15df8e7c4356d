"""The values that all games share. Their fields have the names of the protobuf messages' fields."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from cardhall.engine.cards import Card
from cardhall.engine.dealing import Cards, Deal
from cardhall.engine.options import Options

FORMAT_VERSION = 1


class Value(Struct, frozen=True, gc=False, omit_defaults=True):
    """An immutable value, from which a game's round and its view inherit.

    It holds numbers, text, booleans, tuples and other values. Only a field that may be unset has a default,
    `None`, and JSON leaves that out.
    """


class SeatMove(Value, frozen=True):
    seat: int
    move: str


class Detail(Value, frozen=True):
    """One figure behind a score, such as deadwood or a bid."""

    name: str
    value: int


class Layoff(Value, frozen=True):
    card: Card
    meld: int


class SeatResult(Value, frozen=True):
    points: int
    details: tuple[Detail, ...]
    cards: tuple[Card, ...]
    melds: tuple[Cards, ...]
    layoffs: tuple[Layoff, ...]


class RoundResult(Value, frozen=True, cache_hash=True):
    round: int
    reason: str
    seats: tuple[SeatResult, ...]
    winner: int | None = None
    ended_by: int | None = None


class Bonus(Value, frozen=True):
    seat: int
    name: str
    points: int


class Outcome(Value, frozen=True):
    scores: tuple[int, ...]
    places: tuple[int, ...]
    reason: str
    bonuses: tuple[Bonus, ...]


class Start(Value, frozen=True, forbid_unknown_fields=True):
    """Where a game begins, between two rounds. What is left unset is as in a new game.

    Make one by naming its fields, as in `Start(round=3, scores=(40, 12))`.
    """

    round: int | None = None
    scores: tuple[int, ...] = ()
    rounds_won: tuple[int, ...] = ()
    dealer: int | None = None


class State(Value, frozen=True):
    """A whole game at one moment. It holds every card and the seed, so no player may see it.

    Its field `table` is not public. For a seat's cards, use `view(state, seat).hand`.
    """

    format_version: int
    game: str
    options: Options
    seed: str
    deals: tuple[Deal, ...]  # Prepared for the rounds still to come.
    step: int
    round: int
    dealer: int
    scores: tuple[int, ...]
    rounds_won: tuple[int, ...]
    acting_seats: tuple[int, ...]
    held_moves: tuple[SeatMove, ...]
    table: Any  # The `Round` of the game's own module. The protos give it this name.
    last_round: RoundResult | None = None
    outcome: Outcome | None = None


class Pile(Value, frozen=True):
    """Cards on the table, as a plug-in describes them for the pages to draw."""

    name: str
    """Its name for people, such as "Stock"."""
    cards: tuple[Card, ...]
    """The cards that lie face up."""
    face_down: int
    """How many more lie face down."""
    seat: int | None = None
    """Whose they are, if anybody's."""


class PluginView(Value, frozen=True):
    data: Any  # Of the game's `view_type`.
    piles: tuple[Pile, ...]


class CommonView(Value, frozen=True):
    """The part of a view that is the same in every game."""

    game: str
    options: Options
    step: int
    round: int
    dealer: int
    scores: tuple[int, ...]
    rounds_won: tuple[int, ...]
    acting_seats: tuple[int, ...]
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    seat: int | None = None
    held_move: str | None = None
    last_round: RoundResult | None = None
    outcome: Outcome | None = None


def seat_result(
    points: int,
    *,
    cards: tuple[Card, ...] = (),
    melds: tuple[Cards, ...] = (),
    layoffs: tuple[Layoff, ...] = (),
    **details: int,
) -> SeatResult:
    """One seat's part of a `RoundResult`.

    `cards` are those that it shows. Each other keyword is a figure behind its points, of at most 10,000, as
    in `seat_result(-3, hearts=3)`. `melds` and `layoffs` are for the built-in games.
    """
    return SeatResult(points, tuple(map(Detail, details, details.values())), cards, melds, layoffs)


def places(scores: tuple[int, ...]) -> tuple[int, ...]:
    return tuple([1 + sum([other > score for other in scores]) for score in scores])


def lead_over_others(points: Sequence[int], seat: int) -> float:
    """The seat's points, less the mean of the other seats' points."""
    return points[seat] - (sum(points) - points[seat]) / (len(points) - 1)


def sole_leader(scores: tuple[int, ...]) -> int | None:
    top = max(scores)
    return scores.index(top) if scores.count(top) == 1 else None
