"""The knockout: a bracket, seeded in the order of the league's bots."""

from collections.abc import Sequence

from cardhall_tournament.match.schedule import Table, table_of
from cardhall_tournament.scheduling.scheduler import RankedBy, Scheduler, Stages
from cardhall_tournament.stop import Stop


class Knockout(Scheduler):
    @property
    def stage_count(self) -> int:
        return (len(self.league.bots) - 1).bit_length()

    @property
    def table_count(self) -> int:
        return len(self.league.bots) - 1

    def tables(self, played: Stages, stored: Sequence[Table], stop: Stop) -> list[Table]:
        left = bracket(self.league.names, played)[-1]
        return sorted(table_of((a, b)) for a, b in zip(left[::2], left[1::2]) if a and b)

    def ranked_by(self, played: Stages) -> RankedBy:
        first, *later = bracket(self.league.names, played)
        # Those with a bye are through the first stage before it has been played.
        later = later or [[a for a, b in zip(first[::2], first[1::2]) if not b]]
        return {name: {"stages_passed": sum(name in left for left in later)} for name in self.league.names}


def bracket(names: Sequence[str], played: Stages) -> list[list[str]]:
    """Who is left before each stage, in bracket order, with "" opposite a bye. The first listed is seed 1."""
    seeds = [0]
    while len(seeds) < len(names):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    stages = [[names[seed] if seed < len(names) else "" for seed in seeds]]
    for matches in played:
        beaten = {""}
        for (a, b), games, points, forfeits in matches:
            ahead = (games, forfeits, points, names.index(b) - names.index(a)) > (0, 0, 0, 0)
            beaten.add(b if ahead else a)
        stages.append([name for name in stages[-1] if name not in beaten])
    return stages
