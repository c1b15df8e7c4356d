"""The gate's test: a generalised sequential probability ratio test on the scores of deals."""

import math

from cardhall_tournament.ratings.gain import Gain, gain_of

LEAST_DEALS = 10
_DEALS_TO_FORESEE = 50


def expected_score(elo: float) -> float:
    """The share of opponents that a bot finishes ahead of when it leads them by `elo`."""
    return (1 + math.tanh(elo * math.log(10) / 800)) / 2


class SequentialTest:
    """Is the candidate's lead `elo1` (verdict True) or only `elo0` (False)?

    `alpha` is the chance of True when the lead is `elo0`, and `beta` of False when it is `elo1`.
    The verdict is None until `llr`, the log-likelihood ratio, reaches `lower` or `upper`.
    """

    def __init__(self, elo0: float = 0, elo1: float = 20, alpha: float = 0.05, beta: float = 0.05) -> None:
        if not (math.isfinite(elo0) and math.isfinite(elo1) and elo0 < elo1):
            raise ValueError(f"elo0 must be below elo1, and both finite, not {elo0} and {elo1}")
        if not (alpha > 0 and beta > 0 and alpha + beta < 1):
            raise ValueError(f"alpha and beta must be above 0 and add up to under 1, not {alpha} and {beta}")
        score0, score1 = expected_score(elo0), expected_score(elo1)
        if score0 == score1:
            raise ValueError(f"elo0 and elo1 mean the same score, so no test can tell {elo0} from {elo1}")
        self.lower = math.log(beta) - math.log1p(-alpha)
        self.upper = math.log1p(-beta) - math.log(alpha)
        self.deals = 0
        self.score = 0.5
        self.llr = 0.0
        self.verdict: bool | None = None
        self._gap, self._middle = score1 - score0, (score0 + score1) / 2
        self._squares = self._cubes = 0.0  # sums of the powers of the deviations from `score`
        # With this floor, a run of equal scores ends the test only once it is too long for the other
        # hypothesis to explain by rare deals of the widest swing. By default it is worth two such deals.
        swing = max(self._middle, 1 - self._middle)
        self._floor = 2 / 3 * swing**2 * max(self.upper, -self.lower)

    def add(self, score: float) -> None:
        """Count one deal's score. Deals after the verdict are ignored, so its figures stay with it."""
        if not math.isfinite(score):  # That of paired rounds may lie outside 0 to 1.
            raise ValueError(f"a deal's score must be a number, not {score}")
        if self.verdict is not None:
            return
        self.deals += 1
        surprise = score - self.score
        shift = surprise / self.deals
        square = surprise * shift * (self.deals - 1)
        self.score += shift
        self._cubes += square * shift * (self.deals - 2) - 3 * shift * self._squares
        self._squares += square
        self.llr = self.deals * self._gap * (self.score - self._middle) / self._variance()
        if self.deals >= LEAST_DEALS and not self.lower < self.llr < self.upper:
            self.verdict = bool(self.llr >= self.upper)

    @property
    def gain(self) -> Gain:
        return gain_of(self.deals, self.score, self._squares)

    def is_hopeless(self, most_deals: int) -> bool:
        """Whether no likely run of scores could reach a bound by then, as when the bots lie just midway."""
        if self.verdict is not None or self.deals < _DEALS_TO_FORESEE:
            return False
        variance = self._squares / self.deals
        furthest = abs(self.score - self._middle) + 2 * math.sqrt(variance / self.deals)
        llr = most_deals * self._gap * furthest / (variance + self._floor / most_deals)
        return llr < min(self.upper, -self.lower)

    def _variance(self) -> float:
        """The variance that a deal's score would have if its mean lay midway between the hypotheses."""
        # Lopsided scores that are short of their rare deals are short of variance too, and would end
        # the test too soon. Tilting a distribution moves its variance by cubes/squares for each unit of mean.
        tilt = self._cubes / self._squares * (self._middle - self.score) if self._squares else 0
        return (self._squares + self._floor) / self.deals + max(tilt, 0)
