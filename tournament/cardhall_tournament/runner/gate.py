"""The gate: a sequential test of the league's first bot, fed with whole deals in schedule order."""

from collections import defaultdict

from msgspec import UNSET, Struct, UnsetType

from cardhall.engine.games import GAMES
from cardhall_bots.luck import REVISIONS
from cardhall_tournament.config.league import League
from cardhall_tournament.ratings.gain import Gain, rounded
from cardhall_tournament.ratings.luck import weight
from cardhall_tournament.ratings.paired_rounds import PairedRounds, Round
from cardhall_tournament.ratings.sequential import SequentialTest
from cardhall_tournament.scheduling.scheduler import StoredTable
from cardhall_tournament.store.store import Store


class Verdict(Struct, frozen=True, kw_only=True):
    """A gate's answer. `verdict.json` also has its `format_version`, and the `faults` by bot and kind."""

    verdict: str
    """It is `yes`, `no` or `undecided`."""
    reason: str
    """Why the gate ended: `bound`, `fault`, `baseline-retired`, `max-deals`, `identical` or `stopped`."""
    candidate: str
    """The candidate's name."""
    baseline: str
    """The baseline's name."""
    deals: int
    """The number of deals that the test has read."""
    games: int
    """The number of games in those deals."""
    score: float
    """The candidate's score, from 0 to 1."""
    llr: float
    """The test's log-likelihood ratio."""
    lower: float
    """The `llr` at which the answer is no."""
    upper: float
    """The `llr` at which the answer is yes."""
    elo0: float
    """The lead that should get a no."""
    elo1: float
    """The lead that should get a yes."""
    alpha: float
    """The chance of a wrong yes."""
    beta: float
    """The chance of a wrong no."""
    gain: float
    """The candidate's lead in Elo."""
    gain_low: float
    """The lower end of its 95% interval, which is -1,200 if the games do not bound it."""
    gain_high: float
    """The upper end of that interval, which is 1,200 if the games do not bound it."""
    by_rounds: bool
    """Whether the gate was by rounds. Each of the `games` is then one round."""
    raw_score: float | UnsetType = UNSET
    """The score as it was played. It is there only if luck is taken out of `score`."""

    @property
    def sentence(self) -> str:
        """The verdict in words, with no bot's name in it."""
        tidy_up = self.elo1 <= 0
        if self.reason == "fault":
            return f"No: the candidate faulted in deal {self.deals:,}."
        if self.reason == "baseline-retired":
            return "Undecided: the baseline faulted in each of its first ten games."
        if self.reason == "identical":
            return f"{self.verdict.capitalize()}: the candidate is a copy of the baseline."
        if self.verdict == "undecided":
            return f"Undecided after {self.deals:,} deal{'s' * (self.deals != 1)}."
        if self.verdict == "yes":
            finding = "Yes: the candidate is " + ("no worse" if tidy_up else "better")
        else:
            finding = "No: the candidate is " + ("worse" if tidy_up else "not better")
        return f"{finding}, after {self.deals:,} deals."


class GateTest:
    """Reads no further than the deal that decides, so the verdict is the same at any --jobs."""

    def __init__(self, store: Store, league: League) -> None:
        assert league.gate
        self._store, self._league, self._gate = store, league, league.gate
        self._tables = store.tables.current()  # One, unless the run stopped before it was drawn.
        self._test = SequentialTest(league.gate.elo0, league.gate.elo1, league.gate.alpha, league.gate.beta)
        sign = -1 if GAMES[league.game].penalties else 1
        self._rounds = PairedRounds(sign * league.options["target"], league.options["max_rounds"])
        self._games, self._raw_total = 0, 0.0
        self._ending: tuple[str, str] | None = None  # A verdict and its reason, other than from the scores.
        if league.gate.skip_identical and store.copies:
            # The lead is exactly 0, so the answer is that of the nearer hypothesis.
            middle = league.gate.elo0 + league.gate.elo1
            self._ending = "yes" if middle < 0 else "no" if middle > 0 else "undecided", "identical"

    @property
    def has_decided(self) -> bool:
        return self._ending is not None or self._test.verdict is not None

    @property
    def is_hopeless(self) -> bool:
        return self._test.is_hopeless(self._league.deals)

    def catch_up(self) -> None:
        league, test, players = self._league, self._test, self._league.players
        for table in self._tables:
            candidate = table.names.index(league.names[0])
            for deal, games in self._store.counts.deals_after(table, test.deals, league.deals):
                if self.has_decided or deal != test.deals + 1 or len(games) < players:
                    break
                if (luck := self._luck(table, deal, candidate)) is None:
                    break
                raw = self.score_by_rounds(table, deal) if league.by_rounds else _score(games, candidate)
                test.add(raw - luck)
                self._raw_total += raw
                self._games += len(games)
                self._note_faults(self._store.counts.faults_of_deal(table, deal))

    def _luck(self, table: StoredTable, deal: int, candidate: int) -> float | None:
        """What the cards added to the candidate's score in that deal. None until it is worked out."""
        league, deals = self._league, self._test.deals
        games = self._store.luck.of_deal(table, deal, REVISIONS[league.game]) if league.luck else []
        if games is None:
            return None
        luck = sum(game[candidate] for game in games if game) / league.players
        return luck * weight(min(max(self._raw_total, 0.0), deals), deals)

    def score_by_rounds(self, table: StoredTable, deal: int) -> float:
        """Ask for each deal once, in order."""
        candidate, rounds = table.names.index(self._league.names[0]), defaultdict(list)
        for game, forfeited in self._store.counts.rounds_of_deal(table, deal):
            assert game.round
            start, points, next_dealer = game.round.start, game.round.points, game.round.next_dealer
            assert start.round and start.dealer is not None
            seat = game.seats.index(candidate)
            rounds[start.round].append(
                Round(start.round, start.dealer, start.scores, points, next_dealer, seat, forfeited)
            )
        return self._rounds.score([*rounds.values()])

    def _note_faults(self, faults: list[tuple[str, str]]) -> None:
        """A retired bot does not play, so the scores would say nothing of it or of its opponent."""
        candidate = self._league.names[0]
        if any(bot == candidate and (kind == "retired" or self._gate.fail_on_fault) for bot, kind in faults):
            self._ending = "no", "fault"
        elif any(kind == "retired" for _, kind in faults):
            self._ending = "undecided", "baseline-retired"

    def verdict(self) -> Verdict:
        test, gate, league = self._test, self._gate, self._league
        if self.has_decided:
            verdict, reason = self._ending or ("yes" if test.verdict else "no", "bound")
        else:
            verdict, reason = "undecided", "max-deals" if test.deals == league.deals else "stopped"
        gain = Gain(0, 0, 0) if reason == "identical" else test.gain
        raw = self._raw_total / test.deals if test.deals else 0.5
        return Verdict(
            verdict=verdict,
            reason=reason,
            candidate=league.names[0],
            baseline=league.names[1],
            deals=test.deals,
            games=self._games,
            score=round(min(max(test.score, 0.0), 1.0), 6),
            llr=round(test.llr, 4),
            lower=round(test.lower, 4),
            upper=round(test.upper, 4),
            elo0=gate.elo0,
            elo1=gate.elo1,
            alpha=gate.alpha,
            beta=gate.beta,
            gain=rounded(gain.elo),
            gain_low=rounded(gain.low),
            gain_high=rounded(gain.high),
            by_rounds=gate.by_rounds,
            raw_score=round(min(max(raw, 0.0), 1.0), 6) if league.luck else UNSET,
        )


def stored_verdict(store: Store, league: League) -> Verdict:
    """By the games that the store holds now."""
    test = GateTest(store, league)
    test.catch_up()
    return test.verdict()


def _score(games: list[tuple[int, ...]], candidate: int) -> float:
    """The share of its opponents that it finished ahead of, given each game's places. A tie counts half."""
    players = len(games[0])
    halves = sum(
        (place > places[candidate]) + (place >= places[candidate]) for places in games for place in places
    )
    return (halves - players) / (2 * players * (players - 1))  # It ties with itself in each game.
