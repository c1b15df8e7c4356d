"""What a review finds. Every cost is in points of a round's lead over the other seats' average."""

from msgspec import Struct

FORMAT_VERSION = 2
OPINION = (
    "This is the opinion of house:expert, which saw only what the bot saw. "
    "It can be wrong, and a stronger bot is charged for its better moves too."
)


class Mark(Struct, frozen=True):
    """A move that the expert rates below its own. As it is printed, it also has a `link` to the viewer, and
    the move's `number`, which is one more than its `move_index`.
    """

    game_id: str
    """The game's id."""
    round: int
    """The round, from 1."""
    seat: int
    """The bot's seat."""
    move_index: int
    """The move's index in the record's `moves`, from 0."""
    kind: str
    """The kind of decision."""
    move: str
    """The bot's move."""
    better: str
    """The expert's move."""
    then: tuple[str, ...]
    """The rest of the expert's turn, if it planned that."""
    cost: float
    """How much worse the expert rates the bot's move."""
    taken: str = ""
    """If the better move is `take`, the card that it takes."""


class KindTotal(Struct, frozen=True):
    kind: str
    decisions: int
    differed: int  # The decisions that have a cost.
    cost: float
    cost_per_round: float


class Review(Struct, frozen=True):
    """`cardhall review --json` prints these fields, and a sentence of caution as `opinion`. Every cost is in
    points of a round's lead over the other seats' average.
    """

    format_version: int
    """The version of the review's own format."""
    game: str
    """The game's id."""
    bot: str
    """The bot's name."""
    games: int
    """The number of games that were reviewed."""
    games_played: int
    """The number of games that the bot has played."""
    forfeits: int
    """How many of the reviewed games it forfeited."""
    rounds: int
    """The number of rounds in which it made a decision."""
    decisions: int
    """The number of its decisions."""
    cost_per_round: float
    """What its decisions cost in a round, on average."""
    kinds: list[KindTotal]
    """For each `kind` of decision, the costliest first: the number of `decisions`, how many `differed` from
    the expert's, their `cost` and their `cost_per_round`.
    """
    costliest: list[Mark]
    """The costliest decisions, with the fields below."""
    marks: dict[str, list[Mark]]  # For the viewer: by game id, the game's costliest, in the order of play.
    version: str | None = None
    """The SHA-256 of the bot's version. A review of format 1 lacks it, and so does a run of release 1.0."""
