"""Which values to try next, and for how long: Optuna's TPE sampler, with successive halving."""

import math
import zlib
from collections.abc import Callable, Iterator

import optuna
from msgspec import Struct
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from cardhall_tournament.tuning.parameters import Parameter, Trial, Values

_GROWTH = 3  # A trial among the best third plays on, to three times as many deals.
_LENGTHS = 3
_DEALS_PER_FIRST_LENGTH = 120  # This makes about forty trials.

# Plays the first so many deals with these values, and gives the score and the number of faults.
Measure = Callable[[Values, int], tuple[float, int]]


class Search(Struct):
    """It holds all that a search needs in order to carry on."""

    parameters: list[Parameter]
    lengths: list[int]  # The numbers of deals after which a trial is judged.
    seed: int  # For the sampler.
    trials: list[Trial] = []

    @classmethod
    def within(cls, deals: int, parameters: list[Parameter], seed: str) -> "Search":
        first = max(deals // _DEALS_PER_FIRST_LENGTH, 1)
        return cls(
            parameters, [first * _GROWTH**level for level in range(_LENGTHS)], zlib.crc32(seed.encode()) >> 1
        )

    def deals_of(self, trial: Trial) -> int:
        return self.lengths[len(trial.scores) - 1] if trial.scores else 0

    @property
    def deals(self) -> int:
        return sum(map(self.deals_of, self.trials))

    @property
    def best(self) -> Trial:
        """Only the longest trials compete, since a short one may owe its score to luck."""
        return max(self.trials, key=lambda trial: (len(trial.scores), trial.scores[-1]))

    def go_on(self, most_deals: int, measure: Measure) -> Iterator[Trial]:
        """Gives each new trial once it is in `trials`. The same scores lead to the same trials."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        pruner = optuna.pruners.SuccessiveHalvingPruner(self.lengths[0], reduction_factor=_GROWTH)
        study = optuna.create_study(direction="maximize", pruner=pruner)
        space = {parameter.name: _distribution(parameter) for parameter in self.parameters}
        for trial in self.trials:
            study.enqueue_trial(trial.values)
            asked = study.ask(space)
            for deals, score in zip(self.lengths, trial.scores):
                asked.report(score, deals)
                asked.should_prune()  # This is how the pruner learns of it.
            self._tell(study, asked, trial)
        while (left := most_deals - self.deals) >= self.lengths[0]:
            study.sampler = optuna.samplers.TPESampler(seed=self.seed + len(self.trials), multivariate=True)
            asked = study.ask(space)
            trial = Trial({each.name: _rounded(asked.params[each.name], each) for each in self.parameters})
            for deals in [length for length in self.lengths if length <= left]:
                score, trial.faults = measure(trial.values, deals)
                trial.scores.append(score)
                asked.report(score, deals)
                if asked.should_prune():
                    break
            self._tell(study, asked, trial)
            self.trials.append(trial)
            yield trial

    def _tell(self, study: optuna.Study, asked: optuna.Trial, trial: Trial) -> None:
        if len(trial.scores) == len(self.lengths):
            study.tell(asked, trial.scores[-1])
        else:
            study.tell(asked, state=TrialState.PRUNED)


def _distribution(parameter: Parameter) -> BaseDistribution:
    if parameter.is_whole:
        return IntDistribution(int(parameter.low), int(parameter.high))
    return FloatDistribution(parameter.low, parameter.high)


def _rounded(value: float, parameter: Parameter) -> int | float:
    """To a thousandth of the range or so, since people have to copy it."""
    digits = -math.floor(math.log10((parameter.high - parameter.low) / 1000))
    return value if parameter.is_whole else min(max(round(value, digits), parameter.low), parameter.high)
