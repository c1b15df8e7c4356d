"""What a review finds. Every cost is in points of a round's lead over the other seats' average."""

from msgspec import Struct

FORMAT_VERSION = 2
OPINION = (
    "This is the opinion of house:expert, which saw only what the bot saw. "
    "It can be wrong, and a stronger bot is charged for its better moves too."
)


class Mark(Struct, frozen=True):
    """A move that the expert rates below its own."""

    game_id: str
    round: int
    seat: int
    move_index: int  # Into the record's moves.
    kind: str
    move: str
    better: str
    then: tuple[str, ...]  # The rest of the expert's turn, if it planned that.
    cost: float
    taken: str = ""  # If the better move is `take`, the card that it takes.


class KindTotal(Struct, frozen=True):
    kind: str
    decisions: int
    differed: int  # The decisions that have a cost.
    cost: float
    cost_per_round: float


class Review(Struct, frozen=True):
    format_version: int
    game: str
    bot: str
    games: int  # Those reviewed.
    games_played: int
    forfeits: int  # Among those reviewed.
    rounds: int  # Those in which the bot made a decision.
    decisions: int
    cost_per_round: float
    kinds: list[KindTotal]  # The costliest first.
    costliest: list[Mark]
    marks: dict[str, list[Mark]]  # For the viewer: by game id, the game's costliest, in the order of play.
    version: str | None = None  # The bot's. Format 1 did not have it, nor has a run of release 1.0.
