"""Playing a search's trials. Each is a gate by rounds, and they all share one store and its deals."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing

import msgspec
from msgspec.structs import replace

from cardhall_tournament.config.league import Gate, League, with_env
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.match.schedule import digest
from cardhall_tournament.pools.pool import Pool
from cardhall_tournament.runner.changes import read_field
from cardhall_tournament.runner.gate import Verdict, stored_verdict
from cardhall_tournament.runner.league_run import LeagueRun
from cardhall_tournament.runner.planning import plan
from cardhall_tournament.runner.settings import Say, Settings
from cardhall_tournament.stop import Stopped
from cardhall_tournament.store.format.values import Stored
from cardhall_tournament.store.store import Store
from cardhall_tournament.tuning.parameters import Parameter, Trial, Values, environment, values_text
from cardhall_tournament.tuning.search import Search

CLOSING_GATE = Gate(0.0, 20.0, 0.05, 0.05, fail_on_fault=False, by_rounds=True)
# The search decides how long a trial is, so this gate allows too few errors ever to reach a bound.
_TRIAL = replace(CLOSING_GATE, alpha=1e-300, beta=1e-300, is_trial=True)
SHARE_FOR_SEARCH = 0.75
_HOPELESS_TRIALS = 5


class _Quiet:
    """A run would say that the bot has changed, for every trial."""

    def say(self, text: str) -> None:
        pass

    def update(self, played: int, planned: int, verdict: Verdict | None) -> None:
        pass


class Tuner:
    _stored_seed = Stored[str | None](None, "tuning_seed")
    _stored_search = Stored[Search | None](None, "search")
    _tuned_versions = Stored[list[str]]([], "tuned_versions")

    def __init__(
        self,
        league: League,
        parameters: list[Parameter],
        store: Store,
        new_pool: Callable[[], Pool],
        settings: Settings,
        say: Say,
    ) -> None:
        """`league` is the closing gate, whose `deals` are all that the search and that gate may play."""
        self._league, self._store, self._new_pool, self._settings = league, store, new_pool, settings
        self._say = say
        self._told: set[tuple[str, str]] = set()
        self.meta = store.meta
        self._seed = league.seed or self._stored_seed or os.urandom(16).hex()
        was_lucky = bool(store.league and store.league.luck)
        plan(replace(league, seed=self._seed, gate=_TRIAL), store.league, store.left_out, settings.folder)
        self._stored_seed = self._seed
        self.most_deals = int(league.deals * SHARE_FOR_SEARCH)
        self.search = Search.within(self.most_deals, parameters, self._seed)
        if earlier := self._stored_search:
            if msgspec.json.encode(earlier.parameters) != msgspec.json.encode(parameters):
                say("the parameters have changed, so the search starts again")
            elif self._tuned_versions != self._versions():
                say("a bot has changed, so the search starts again")
            elif was_lucky != bool(league.luck):
                say("--luck has changed, so the search starts again, with the games that it has")
            else:
                say(f"carrying on after trial {len(earlier.trials):,}")
                self.search = earlier

    def _versions(self) -> list[str]:
        return [
            each.sha256 for each in read_field(self._league, self._store, self._settings).contents.values()
        ]

    def go_on(self) -> Iterator[Trial]:
        """Gives each trial once it is stored. Raises Stopped if it is told to stop."""
        for number, trial in enumerate(self.search.go_on(self.most_deals, self._measure)):
            if not number:  # Only now is it known which of the bots' files are made by their builds.
                self._tuned_versions = self._versions()
            self._check_it_plays(least_trials=_HOPELESS_TRIALS)
            self._stored_search = self.search
            self._store.commit()
            yield trial
        self._check_it_plays(least_trials=1)

    def _check_it_plays(self, least_trials: int) -> None:
        trials = self.search.trials
        if len(trials) >= least_trials and all(trial.faults and not trial.scores[0] for trial in trials):
            raise Refusal(
                f"the bot forfeited its games in every trial; its log is in {self._settings.folder / 'logs'}"
            )

    def _measure(self, values: Values, deals: int) -> tuple[float, int]:
        league = replace(
            with_env(self._league, environment(values)), deals=deals, seed=self._seed, gate=_TRIAL
        )
        with closing(self._new_pool()) as pool:
            run = LeagueRun(self._store, pool, self._settings, _Quiet())
            run.prepare(league)
            if failure := run.play():
                raise Failure(failure)
        verdict = stored_verdict(self._store, league)
        if verdict.reason == "stopped":
            raise Stopped
        if verdict.reason == "baseline-retired":
            raise Refusal("the baseline cannot play; `cardhall check-bot` says why")
        for _, _, fault in self._store.lists(verdict.deals).first_faults(1):
            if (fault.bot, fault.kind) not in self._told:
                self._told.add((fault.bot, fault.kind))
                self._say(
                    f"with {values_text(values)}, {fault.bot} forfeits a game ({fault.kind}): {fault.detail}"
                )
        faults = self._store.counts.faults(1, verdict.deals)
        return verdict.score, sum(count for bot, _, count in faults if bot == verdict.candidate)

    def closing_gate(self) -> League:
        """The best values, on deals that no trial has seen, so that the gain is not the winner's luck."""
        league = with_env(self._league, environment(self.search.best.values))
        seed = league.seed and digest(league.seed, "closing gate")
        return replace(league, seed=seed, deals=league.deals - self.most_deals)
