"""What the report's files may say. They read only this, so that one place decides what is public."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import asdict, replace

from cardhall.engine.games import GAMES
from cardhall.engine.record import Record
from cardhall_tournament.config.league import BotSpec
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.public import public_record
from cardhall_tournament.report.results import FaultExample, Results, Seed
from cardhall_tournament.report.standings import Standing
from cardhall_tournament.report.text import counted
from cardhall_tournament.review.findings import Mark, Review
from cardhall_tournament.review.saved import SavedReviews
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.store.history import PastStandings
from cardhall_tournament.text import printable

_MOST_HISTORY = 200


class BotSetup(NamedTuple):
    name: str
    limits: dict[str, int]
    setup: dict[str, str]  # Its commands and its folder. Empty in public.


class Facts:
    """An `entrant`'s facts are the public ones, with what is private to that bot alone."""

    def __init__(self, results: Results, public: bool, entrant: str | None = None) -> None:
        self.results, self.public, self.entrant = results, public, entrant
        league = results.league
        if league.kind == "tuning":
            raise Refusal(
                f"{results.folder} holds a tuning; the folder gate in it is the run that has a report"
            )
        self.names = {
            name: shown if public and name != entrant else name
            for name, shown in results.public_names.items()
        }
        self.game = GAMES[league.game].name
        self.title = f"{self.game} {league.kind}"
        self.unit = "round" if league.by_rounds else "game"  # What is stored as a game.
        self.anchor = league.anchor and self.names[league.anchor]
        self.options = league.options
        self.version, self.finished = results.cardhall_version, results.finished
        self.command = "" if public else league.command
        self.shows_cards = results.finished or not public
        # Who was disqualified from a contest, or had no working entry, is between them and its organiser.
        is_published_contest = public and bool(league.roster)
        self.left_out = {
            self.names[bot.name]: printable(bot.cause) if self._shows_private(bot.name) else ""
            for bot in results.left_out
            if bot.name == entrant or not is_published_contest
        }
        self.roster = () if public else league.roster
        # In public it would read as an accusation, though both may only have sent the starter.
        self.copies = [] if public else results.copies

    def _shows_private(self, bot: str) -> bool:
        return not self.public or bot == self.entrant

    def has_page(self, bot: str) -> bool:
        return self.entrant in (None, bot)

    @property
    def games(self) -> int:
        return self.results.games

    @cached_property
    def standings(self) -> list[Standing]:
        return [replace(each, name=self.names[each.name]) for each in self.results.standings.rows]

    @cached_property
    def history(self) -> list[PastStandings]:
        """Of the bots that are still in the league."""
        return [
            replace(
                past,
                ratings=[
                    replace(each, name=self.names[each.name])
                    for each in past.ratings
                    if each.name in self.names
                ],
            )
            for past in self.results.history(_MOST_HISTORY)
        ]

    @cached_property
    def ranking_cells(self) -> dict[str, dict[str, str]]:
        return {self.names[name]: cells for name, cells in self.results.standings.ranking_cells.items()}

    @cached_property
    def too_close(self) -> list[tuple[str, str]]:
        return [(self.names[a], self.names[b]) for a, b in self.results.standings.too_close]

    @cached_property
    def faults(self) -> dict[str, dict[str, int]]:
        return {self.names[name]: kinds for name, kinds in self.results.faults.items() if kinds}

    @property
    def overview(self) -> str:
        results, league = self.results, self.results.league
        if self.finished:
            progress = counted(self.games, self.unit)
        elif league.by_rounds:
            progress = f"not finished: {counted(self.games, 'round')} so far"
        else:
            progress = f"not finished: {self.games:,} of {counted(results.games_planned, 'game')}"
        shape = [] if league.gate else [league.format.replace("-", " ")]
        return " · ".join([counted(len(league.bots), "bot"), *shape, f"{league.players} seats", progress])

    @property
    def settings(self) -> dict[str, object]:
        """Under the names that they have in a league file."""
        league = self.results.league
        keys = (
            "game",
            "players",
            "format",
            "deals",
            "tables",
            "rounds",
            "tie_break",
            "duplicate",
            "same_deals",
            "sandbox",
        )
        settings = {key: getattr(league, key) for key in keys}
        settings["challenger"] = league.challenger and self.names[league.challenger]
        settings["anchor"] = self.anchor
        # A requirement may be a path, or an address with a password in it.
        settings["libraries"] = None if self.public else league.libraries
        return {key: value for key, value in settings.items() if value is not None}

    @property
    def verdict(self) -> Verdict | None:
        verdict = self.results.verdict
        return verdict and replace(
            verdict, candidate=self.names[verdict.candidate], baseline=self.names[verdict.baseline]
        )

    @property
    def fault_examples(self) -> list[FaultExample]:
        examples = self.results.fault_examples
        if not self.public:
            return examples
        if self.entrant:
            # The command names the organiser's folder, and a log may quote the cards of games still to come.
            examples = [each._replace(command="") for each in examples if each.bot == self.entrant]
            if self.shows_cards:
                return examples
        return [each._replace(bot=self.names[each.bot], detail="", log="", command="") for each in examples]

    def head_to_head(self, most: int) -> list[list[tuple[float, int] | None]]:
        """Among the first bots of the standings, in that order."""
        names = [each.name for each in self.results.standings.rows[:most]]
        return [[self.results.standings.head_to_head.get((row, column)) for column in names] for row in names]

    @property
    def move_times(self) -> list[tuple[str, int, float, float]]:
        """For each bot that has moved: its name, its moves, and the seconds of its typical and slowest."""
        times = [(each.name, self.results.move_times[each.name]) for each in self.results.standings.rows]
        return [(self.names[name], t.count, t.typical, t.slowest) for name, t in times if t.count]

    @property
    def seeds(self) -> list[Seed]:
        if self.shows_cards:
            return self.results.seeds
        # A seed that somebody chose could be guessed from its hash.
        return [] if self.results.league.seed else [Seed(each.sha256) for each in self.results.seeds]

    @property
    def entrants(self) -> list[BotSetup]:
        return [
            BotSetup(
                self.names[bot.name], asdict(bot.limits), {} if self.public else _setup(bot, self.results)
            )
            for bot in self.results.league.bots
        ]

    def shown(self, record: Record) -> Record:
        """A game under the names that its bots have here. A page holds no seed or fault's detail of it."""
        return public_record(record, self.names) if self.public else record

    @cached_property
    def _reviews(self) -> SavedReviews:
        return SavedReviews(self.results.folder)

    def review(self, bot: str) -> Review | None:
        """A review tells a bot's weak points, so it is private."""
        review = self._reviews.reviews.get(bot) if self._shows_private(bot) and self.shows_cards else None
        return review and replace(review, bot="", marks={})

    def marks(self, record: Record) -> list[Mark]:
        return self._reviews.marks(record, self.entrant) if self.entrant or not self.public else []

    def reviewed_games(self) -> Iterator[Record]:
        """Those to which `cardhall review` has printed links."""
        for id in self._reviews.linked_games(self.entrant) if self.entrant or not self.public else ():
            with suppress(Refusal):
                if not (record := self.results.records.find(id).record).superseded:
                    yield record


def _setup(bot: BotSpec, results: Results) -> dict[str, str]:
    sha256, settings = results.versions[bot.name]
    setup = {
        "run": f"house:{bot.house}" if bot.house else shlex.join(settings["command"]),
        "build": shlex.join(settings["build"]),
        "dir": bot.source or bot.dir,
        "version": sha256,
        "env": ", ".join(bot.env),  # Only the names: the values may be secrets.
    }
    return {key: value for key, value in setup.items() if value}
