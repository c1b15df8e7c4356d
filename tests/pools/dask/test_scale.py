"""What a large cluster needs of the runner, which no small one shows."""

import pytest

from cardhall_tournament.errors import Refusal
from cardhall_tournament.match.blocks import Block, BlockResult, Played
from cardhall_tournament.match.jobs import Conditions
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.pools.dask import files as cluster_files
from cardhall_tournament.process.program import Program
from cardhall_tournament.scheduling.planner import Planner
from cardhall_tournament.scheduling.remotes import Need
from cardhall_tournament.scheduling.retirement import Retirements
from cardhall_tournament.scheduling.scheduler import StoredTable

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(("workers", "seconds"), [(8, 2), (1000, 20)])
def test_blocks_are_longer_for_many_workers(workers, seconds):
    planner = Planner(Retirements([]))
    planner.add(StoredTable(1, 1, ("a", "b")), 0, 0, [range(1, 1_000_000)], Need((), False))
    planner.take(workers, 1e9, bool)
    first = Block(
        conditions=Conditions("sipa", 2, {}),
        dealing=Dealing(""),
        stage=1,
        table_id=1,
        bots=(),
        seating=0,
        first_deal=1,
        last_deal=1,
    )
    planner.finish(first, BlockResult([Played(1, 0, [0, 1], (0, 0), (1, 1), [], [], b"")], play_seconds=0.25))
    assert max(len(planner.take(workers, 1e9, bool)[2]) for _ in range(20)) * 0.25 == seconds


def test_files_past_the_limit_are_refused_unread(tmp_path):
    with (tmp_path / "weights").open("wb") as file:
        file.truncate(cluster_files.MAX_BYTES + 1)
    with pytest.raises(Refusal, match="at most 2 GiB"):
        cluster_files.Packer(None).pack(Program(dir=str(tmp_path)))
