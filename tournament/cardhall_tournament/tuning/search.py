"""Which values to try, and for how long: Optuna chooses them, and successive halving drops the poor ones."""

import math
import warnings
import zlib
from collections.abc import Callable, Iterator
from itertools import product

import optuna
from msgspec import Struct
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

from cardhall_tournament.tuning.parameters import Parameter, Trial, Values

_TRIALS_A_PARAMETER = 15
_GROWTH = 3  # The best third of the trials play on, to three times as many deals.
_LEVELS = 3

# Plays the first so many deals with these values, and gives the score and the number of faults.
Measure = Callable[[Values, int], tuple[float, int]]


class Search(Struct):
    """It holds all that a search needs in order to carry on."""

    parameters: list[Parameter]
    lengths: list[int]  # For each level, the deals that its trials play.
    seed: int  # For the sampler.
    trials: list[Trial] = []

    @classmethod
    def within(cls, deals: int, parameters: list[Parameter], seed: str) -> "Search":
        levels = next(levels for levels in range(_LEVELS, 0, -1) if levels == 1 or _cost(9, levels) <= deals)
        trials = min(_TRIALS_A_PARAMETER * len(parameters), _choices(parameters))
        first = max(deals // _cost(trials, levels), 1)
        lengths = [first * _GROWTH**level for level in range(levels)]
        return cls(parameters, lengths, zlib.crc32(seed.encode()) >> 1)

    def deals_of(self, trial: Trial) -> int:
        return self.lengths[len(trial.scores) - 1]

    @property
    def deals(self) -> int:
        return sum(map(self.deals_of, self.trials))

    @property
    def best(self) -> Trial:
        return max(self.trials, key=Trial.merit)

    def go_on(self, most_deals: int, measure: Measure) -> Iterator[Trial]:
        """Gives a trial each time that it has a new score. The same scores lead to the same trials."""
        count, choices = 1, _choices(self.parameters)
        while count < choices and _cost(count + 1, len(self.lengths)) * self.lengths[0] <= most_deals:
            count += 1
        for values in self._every_choice() if count == choices else self._sampled(count):
            score, faults = measure(values, self.lengths[0])
            self.trials.append(Trial(values, [score], faults))
            yield self.trials[-1]
        # The sampler may choose the same values again, and they then score the same.
        leaders = [*{str(trial.values): trial for trial in reversed(self.trials)}.values()][::-1]
        for level, deals in enumerate(self.lengths[1:], 1):
            count = _kept(count)
            leaders = sorted(leaders, key=lambda trial: -trial.scores[level - 1])[:count]
            for trial in leaders:
                if len(trial.scores) == level:
                    score, trial.faults = measure(trial.values, deals)
                    trial.scores.append(score)
                    yield trial

    def _every_choice(self) -> Iterator[Values]:
        names = [each.name for each in self.parameters]
        for numbers in product(*(range(int(each.low), int(each.high) + 1) for each in self.parameters)):
            values: Values = dict(zip(names, numbers))
            if all(trial.values != values for trial in self.trials):
                yield values

    def _sampled(self, count: int) -> Iterator[Values]:
        """Until there are so many trials. The caller adds a trial for each."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        space = {parameter.name: _distribution(parameter) for parameter in self.parameters}
        while len(self.trials) < count:
            # Some versions of Optuna call `multivariate` experimental.
            with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
                sampler = optuna.samplers.TPESampler(seed=self.seed + len(self.trials), multivariate=True)
            study = optuna.create_study(direction="maximize", sampler=sampler)
            study.add_trials(
                optuna.create_trial(params=trial.values, distributions=space, value=trial.scores[0])
                for trial in self.trials
            )
            chosen = study.ask(space).params
            yield {each.name: _rounded(chosen[each.name], each) for each in self.parameters}


def _kept(trials: int) -> int:
    return max(math.ceil(trials / _GROWTH), min(trials, 2))


def _cost(trials: int, levels: int) -> int:
    """Of a search, in the first level's lengths."""
    cost = trials
    for level in range(1, levels):
        trials = _kept(trials)
        cost += trials * (_GROWTH**level - _GROWTH ** (level - 1))
    return cost


def _choices(parameters: list[Parameter]) -> int:
    """How many sets of values there are. A range of fractions has more than any search can try."""
    return math.prod(int(each.high - each.low) + 1 if each.is_whole else 10**9 for each in parameters)


def _distribution(parameter: Parameter) -> BaseDistribution:
    if parameter.is_whole:
        return IntDistribution(int(parameter.low), int(parameter.high))
    return FloatDistribution(parameter.low, parameter.high)


def _rounded(value: float, parameter: Parameter) -> int | float:
    """To a thousandth of the range or so, since people have to copy it."""
    digits = -math.floor(math.log10((parameter.high - parameter.low) / 1000))
    return value if parameter.is_whole else min(max(round(value, digits), parameter.low), parameter.high)
