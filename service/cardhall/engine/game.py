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
    """The rules of one round, as pure functions. Give every field by name.

    The deal is a round's only source of chance. A seat's view has nothing private but its hand, so whatever
    else the seat alone has seen, it must recall from its events.
    """

    id: str
    """Such as `"hearts"`. It has up to 40 small letters, digits and single hyphens, and begins with
    a letter.
    """
    name: str
    """Such as `"Hearts"`."""
    hand_sizes: dict[int, int]
    """The number of cards dealt to each seat, for each number of players from 2 to 6 that may play."""
    # The same, where options change them. It raises InvalidOptions for options that do not go together.
    hand_sizes_by_options: Callable[[Options], dict[int, int]] | None = None
    options: tuple[Option, ...]
    """`usual_options(target)`, and any `Option` of the game's own."""
    round_type: type[Round]
    """A subclass of `Value` that holds every card of a round. It must have `hands: tuple[CardSet, ...]`."""
    face_up: tuple[str, ...] = ()
    """The round's fields in which cards lie face up. With `hands` and `face_down`, each card is in exactly
    one.
    """
    face_down: tuple[str, ...] = ()
    """The round's fields in which cards lie face down."""
    turned_up: tuple[str, ...] = ()
    """The round's fields that name a card which all have seen, though it lies in a hand or face down."""
    read: Callable[[str], Move]
    """A `reader`, which turns text into a `Move`."""
    begin: Callable[[tuple[CardSet, ...], tuple[Card, ...], State], Round]
    """`begin(hands, rest, state)` gives the round as dealt. `rest` has the other cards, top card first, and
    `state` has `round`, `dealer`, `scores` and `options`.
    """
    acting: Callable[[Round], tuple[int, ...]]
    """`acting(round)` gives the seats that may move, in order, and none once the round is over. Where several
    act, Cardhall holds their moves back, and applies them in seat order when the last is in.
    """
    legal: Callable[[Round, int, Options], tuple[str, ...]]
    """`legal(round, seat, options)` gives the seat's moves, as text."""
    check: Callable[[Round, int, Move, Options], None]
    """`check(round, seat, move, options)` raises `IllegalMove(message, rule=code)` for any other move."""
    apply: Callable[[Round, int, Move, State], tuple[Round, RoundResult | None]]
    """`apply(round, seat, move, state)` gives the round after a move that has passed `check`, and `None`. If
    the move ends the round, the second is `RoundResult(state.round, reason, seats, winner)`, with a
    `seat_result` for each seat.
    """
    tell_deal: Callable[[Log, Round], None] = _nothing
    """`tell_deal(log, round)` logs what the deal turned up."""
    tell_move: Callable[[Log, Round, int, Move, Round], None]
    """`tell_move(log, before, seat, move, after)` logs at least one event, with `log.tell_all` or
    `log.tell_secret`. The kinds `deal`, `hand`, `moved`, `round-end` and `game-end` are Cardhall's.
    """
    show: Callable[[Round, Options], Shown]
    """`show(round, options)` gives what everybody sees, as a `view_type`."""
    sample: Callable[[Any, Shown, Random], Round]
    """`sample(view, shown, rng)` gives a round that fits the view, with the hidden cards dealt at random."""
    validate: Callable[[Round, State], None] = _nothing
    """`validate(round, state)` calls `require` on a round from outside. Cardhall itself checks that each card
    is in one place, and that the seats that act have moves.
    """
    pack: Callable[[Options], tuple[Card, ...]] = _whole_pack
    """`pack(options)` gives the cards of `PACK` that are in play, in its order. By default it is
    all of them.
    """
    next_dealer: Callable[[State, RoundResult], int] = _pass_the_deal
    """`next_dealer(state, result)` gives the next round's dealer. By default the deal passes to the left."""
    bonuses: Callable[[State, int], tuple[Bonus, ...]] = _no_bonuses
    penalties: bool = False
    """With `True`, the game ends when a score falls to minus the target. The highest score still wins."""
    # For explanations: a seat's sum in a round, and why the round ended where its `reason` does not say.
    working: Callable[[RoundResult, int], Working] | None = None
    ending: Callable[[RoundResult], Reason] | None = None
    # Only a game with melds has it: whether a run may end Q K A.
    is_ace_high: Callable[[Options], bool] | None = None

    # A built-in game has messages, house bots, a drawing and a page of the manual in place of the rest.
    view_type: type[Shown] | None = None
    """A subclass of `Value` for what everybody sees, with no `CardSet` in it. A plug-in needs it."""
    version: int = 1
    """Raise it when the rules, the round's fields or the house bots change. A state of any other version is
    refused. A league plays all its games again under a new version, and after an edit to any module or data
    file of the package but its Markdown. Records and tables keep only their moves, and are replayed by
    whichever version is installed. If old games must stay open, give the new rules another id, or put them
    behind an option.
    """
    rules: str = ""
    """The rules page, in Markdown. Its first paragraph is the aim that the table's lobby shows."""
    piles: Callable[[Shown], tuple[Pile, ...]] = _no_piles
    """`piles(shown)` gives each `Pile` that the pages draw. Without it they draw every field of the view, and
    one that holds only cards is a pile. A field named `seat` or `seats`, or whose name ends in `_seat` or
    `_seats`, is shown as the players' names. Any other tuple of numbers or booleans that is as long as there
    are players has one for each seat, which stands beside that player's name.
    """
    sentences: Mapping[str, str] = dataclass_field(default_factory=dict)
    """By an event's kind, its words on the pages, with the blanks `{seat}`, `{cards}` and `{number}`. An
    event that has neither these nor usual words is given by its kind, and so are a round's reason and
    figures.
    """
    simple: Callable[[Any, int], str] | None = None
    """`simple(observation, seed)` gives the move of `house:simple`, which also plays on for a bot that
    forfeits. A plug-in needs it.
    """
    expert: Callable[[Any, int], str] | None = None
    """`expert(observation, seed)` gives the move of `house:expert`, which otherwise plays as
    `house:simple`.
    """

    @property
    def is_plugin(self) -> bool:
        return self.view_type is not None

    def seating(self, options: Options) -> dict[int, int]:
        # The size of a hand for each number of players that can play with these options.
        return self.hand_sizes_by_options(options) if self.hand_sizes_by_options else self.hand_sizes

    @property
    def field(self) -> str:
        """The name of this game's part of a view or a state."""
        return "plugin" if self.is_plugin else self.id.replace("-", "_")
