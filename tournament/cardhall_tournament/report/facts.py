"""What the report's files may say. They read only this, so that one place decides what is public."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from cardhall.engine.games import GAMES
from cardhall.engine.record import Record
from cardhall_tournament.config.league import BotSpec
from cardhall_tournament.errors import Refusal
from cardhall_tournament.likeness.comparing import saved_likeness
from cardhall_tournament.match.move_times import MoveTimes
from cardhall_tournament.report.public import public_record
from cardhall_tournament.report.results import FaultExample, Results, Seed
from cardhall_tournament.report.standings import Standing
from cardhall_tournament.report.text import counted
from cardhall_tournament.review.findings import Mark, Review
from cardhall_tournament.review.saved import marks_in, saved_reviews
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.store.history import PastStandings
from cardhall_tournament.text import printable

_MOST_HISTORY = 200
_SETTINGS = (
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


class Facts:
    """An `entrant`'s facts are the public ones, with what is private to that bot alone."""

    def __init__(self, results: Results, public: bool, entrant: str | None = None) -> None:
        self.results, self.public, self.entrant = results, public, entrant
        self.league = league = results.league
        if league.kind == "tuning":
            raise Refusal(
                f"{results.folder} holds a tuning; the folder gate in it is the run that has a report"
            )
        self.names = {
            name: shown if public and name != entrant else name
            for name, shown in results.public_names.items()
        }
        self.title = f"{GAMES[league.game].name} {league.kind}"
        self.unit = "round" if league.by_rounds else "game"  # What is stored as a game.
        self.anchor = league.anchor and self.names[league.anchor]
        self.finished = results.finished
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

    @cached_property
    def plays_like(self) -> dict[str, list[str]] | None:
        """None if it is not to be said, or if the bots of a plain league have not been compared."""
        likeness = None if self.public else saved_likeness(self.results.folder)
        return likeness.plays_like(self.results.versions) if likeness else {} if self.roster else None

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
        history = []
        for past in self.results.history(_MOST_HISTORY):
            rated = [
                replace(bot, name=self.names[bot.name]) for bot in past.ratings if bot.name in self.names
            ]
            history.append(replace(past, ratings=rated))
        return history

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
        results, league = self.results, self.league
        if self.finished:
            progress = counted(results.games, self.unit)
        elif league.by_rounds:
            progress = f"not finished: {counted(results.games, 'round')} so far"
        else:
            progress = f"not finished: {results.games:,} of {counted(results.games_planned, 'game')}"
        shape = [] if league.gate else [league.format.replace("-", " ")]
        return " · ".join([counted(len(league.bots), "bot"), *shape, f"{league.players} seats", progress])

    @property
    def settings(self) -> dict[str, object]:
        """Under the names that they have in a league file."""
        league = self.league
        settings = {key: getattr(league, key) for key in _SETTINGS}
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

    @cached_property
    def move_times(self) -> dict[str, MoveTimes]:
        """In the order of the standings."""
        return {self.names[row.name]: self.results.times_of(row.name) for row in self.results.standings.rows}

    @property
    def seeds(self) -> list[Seed]:
        if self.shows_cards:
            return self.results.seeds
        # A seed that somebody chose could be guessed from its hash.
        return [] if self.league.seed else [Seed(each.sha256) for each in self.results.seeds]

    def setup(self, bot: BotSpec) -> dict[str, str]:
        """Its version, and in private its commands and its folder."""
        setup = {"version": self.results.versions[bot.name]}
        if not self.public:
            settings = self.results.settings_of(bot.name)
            setup["run"] = f"house:{bot.house}" if bot.house else shlex.join(settings["command"])
            setup["build"] = shlex.join(settings["build"])
            setup["dir"] = bot.source or bot.dir
            setup["env"] = ", ".join(bot.env)  # Only the names: the values may be secrets.
        return {key: value for key, value in setup.items() if value}

    def shown(self, record: Record) -> Record:
        """A game under the names that its bots have here. In public it has no note or fault's detail."""
        return public_record(record, self.names, self.entrant) if self.public else record

    @cached_property
    def reviews(self) -> list[Review]:
        """Of any version. A review tells a bot's weak points, so it is private."""
        saved = saved_reviews(self.results.folder, self.results.records, self.results.versions)
        return [review for review in saved if self._shows_private(review.bot) and self.shows_cards]

    def review(self, bot: str) -> Review | None:
        """That of the version which plays now, or else one that does not say its version."""
        by_version = {review.version: review for review in self.reviews if review.bot == bot}
        return by_version.get(self.results.versions[bot]) or by_version.get(None)

    def marks(self, record: Record) -> list[Mark]:
        return marks_in(record, self.reviews)

    def reviewed_games(self) -> Iterator[Record]:
        """Those to which `cardhall review` has printed links, the costliest first."""
        marks = [mark for review in self.reviews for mark in review.costliest]
        for id in dict.fromkeys(mark.game_id for mark in sorted(marks, key=lambda mark: -mark.cost)):
            with suppress(Refusal):
                if not (record := self.results.records.find(id).with_notes()).superseded:
                    yield record
