"""What a game gives to the shared layer: one round, as pure functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from random import Random
from typing import Any, Generic, TypeVar

from cardhall.engine.cards import PACK, Card, CardSet
from cardhall.engine.events import Log
from cardhall.engine.moves import Move
from cardhall.engine.options import Option, Options
from cardhall.engine.reasons import Reason, Working
from cardhall.engine.state import Bonus, Pile, RoundResult, State

Round = TypeVar("Round")  # Every card of a round. The shared layer reads only its `hands`.
Shown = TypeVar("Shown")  # What of a round everybody may see.


def _whole_pack(options: Options) -> tuple[Card, ...]:
    return PACK


def _pass_the_deal(state: State, result: RoundResult) -> int:
    return (state.dealer + 1) % len(state.scores)


def _no_bonuses(state: State, winner: int) -> tuple[Bonus, ...]:
    return ()


def _nothing(*given: object) -> None:
    pass


def _no_piles(shown: object) -> tuple[Pile, ...]:
    return ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Game(Generic[Round, Shown]):
    id: str
    name: str
    hand_sizes: dict[int, int]  # By the number of players; its keys are the table sizes.
    # The same, where options change them. It raises InvalidOptions for options that do not go together.
    hand_sizes_by_options: Callable[[Options], dict[int, int]] | None = None
    options: tuple[Option, ...]
    round_type: type[Round]
    # The fields of a round in which, with `hands`, every card lies exactly once.
    face_up: tuple[str, ...] = ()
    face_down: tuple[str, ...] = ()
    turned_up: tuple[str, ...] = ()  # Fields that name cards which all have seen, though they lie hidden.
    read: Callable[[str], Move]
    # From the hands and the rest of the pack. The state has the round's number and dealer.
    begin: Callable[[tuple[CardSet, ...], tuple[Card, ...], State], Round]
    # Nobody once the round is over. Where several seats act, the shared layer holds their moves back,
    # and applies them in seat order when the last is in.
    acting: Callable[[Round], tuple[int, ...]]
    legal: Callable[[Round, int, Options], tuple[str, ...]]
    # Raises IllegalMove, saying why.
    check: Callable[[Round, int, Move, Options], None]
    # Of a move that passed `check`. The result comes with the move that ends the round.
    apply: Callable[[Round, int, Move, State], tuple[Round, RoundResult | None]]
    tell_deal: Callable[[Log, Round], None] = _nothing
    tell_move: Callable[[Log, Round, int, Move, Round], None]
    show: Callable[[Round, Options], Shown]
    # A round that fits a View, with the hidden cards dealt at random.
    sample: Callable[[Any, Shown, Random], Round]
    # Raises InvalidState for a round from outside that the rules could not carry on from.
    validate: Callable[[Round, State], None] = _nothing
    pack: Callable[[Options], tuple[Card, ...]] = _whole_pack
    next_dealer: Callable[[State, RoundResult], int] = _pass_the_deal
    bonuses: Callable[[State, int], tuple[Bonus, ...]] = _no_bonuses
    # Points are lost, not won: the game ends when a score falls to minus the target.
    penalties: bool = False
    # For explanations: a seat's sum in a round, and why the round ended where its `reason` does not say.
    working: Callable[[RoundResult, int], Working] | None = None
    ending: Callable[[RoundResult], Reason] | None = None
    # Only a game with melds has it: whether a run may end Q K A.
    is_ace_high: Callable[[Options], bool] | None = None

    # A built-in game has messages, house bots, a drawing and a page of the manual in place of the rest.
    view_type: type[Shown] | None = None
    version: int = 1
    rules: str = ""  # In Markdown.
    piles: Callable[[Shown], tuple[Pile, ...]] = _no_piles
    # By an event's kind, its sentence on a page, such as "{seat} swapped {cards}". It may also have {number}.
    sentences: Mapping[str, str] = dataclass_field(default_factory=dict)
    # From an Observation and a random number, the move.
    simple: Callable[[Any, int], str] | None = None
    expert: Callable[[Any, int], str] | None = None

    @property
    def is_plugin(self) -> bool:
        return self.view_type is not None

    def seating(self, options: Options) -> dict[int, int]:
        """The size of a hand for each number of players that can play with these options."""
        return self.hand_sizes_by_options(options) if self.hand_sizes_by_options else self.hand_sizes

    @property
    def field(self) -> str:
        """The name of this game's part of a view or a state."""
        return "plugin" if self.is_plugin else self.id.replace("-", "_")
