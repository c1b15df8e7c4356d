"""What happened, and who saw it."""

from typing import Any

from cardhall.engine.cards import Card
from cardhall.engine.state import Outcome, RoundResult, State, Value


class Event(Value, frozen=True):
    step: int
    kind: str
    cards: tuple[Card, ...]
    seat: int | None = None
    card: Card | None = None
    number: int | None = None
    result: RoundResult | None = None
    outcome: Outcome | None = None


class Log:
    """Collects the events when it is passed to `start` and `apply`. Each is kept with its audience."""

    def __init__(self) -> None:
        self.step = 0
        # A seat, the event for that seat, and the event (if any) for everybody else.
        self._entries: list[tuple[int | None, Event, Event | None]] = []
        # For `explain`, since a new deal clears the table: the table after each trick, and the state at the
        # end of each round. Each comes after the index of its event.
        self.kept: list[tuple[int, Any]] = []

    def __len__(self) -> int:
        return len(self._entries)

    def seen_by(self, seat: int | None, since: int = 0) -> tuple[Event, ...]:
        """The events for a seat, or with None for a spectator. `since` is an earlier `len(log)`."""
        events = []
        for owner, own, public in self._entries[since:]:
            if owner == seat:
                events.append(own)
            elif public is not None:
                events.append(public)
        return tuple(events)

    def tell_all(
        self,
        kind: str,
        seat: int | None = None,
        card: Card | None = None,
        cards: tuple[Card, ...] = (),
        number: int | None = None,
        result: RoundResult | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        """Logs an event that everybody sees, for a game's `tell_move`. `result` and `outcome` are Cardhall's
        own.
        """
        event = Event(self.step, kind, cards, seat, card, number, result, outcome)
        self._entries.append((None, event, event))

    def tell_trick(self, table: Any, winner: int | None, lead: Card | None, cards: tuple[Card, ...]) -> None:
        self.kept.append((len(self._entries), table))
        event = Event(self.step, "trick", cards, winner, lead)
        self._entries.append((None, event, event))

    def tell_end(self, state: State) -> None:
        # A round is scored, and perhaps the game is over.
        self.kept.append((len(self._entries), state))
        self.tell_all("round-end", result=state.last_round)
        if state.outcome:
            self.tell_all("game-end", outcome=state.outcome)

    def tell_hand(self, seat: int, cards: tuple[Card, ...]) -> None:
        # Only the seat hears of its new hand.
        self._entries.append((seat, Event(self.step, "hand", cards, seat), None))

    def tell_secret(self, kind: str, seat: int, card: Card) -> None:
        """Logs an event in which all see what the seat does, and the seat alone sees with which card."""
        step = self.step
        self._entries.append((seat, Event(step, kind, (), seat, card), Event(step, kind, (), seat)))

    def tell_draw(self, seat: int, card: Card) -> None:
        self.tell_secret("draw", seat, card)
