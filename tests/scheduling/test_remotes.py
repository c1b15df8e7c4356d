"""Which remote bots a final waits for, and for how long."""

from unittest.mock import patch

import pytest

from cardhall_tournament.config.league import Limits
from cardhall_tournament.match.blocks import Block, BlockResult
from cardhall_tournament.match.jobs import Conditions, Ready
from cardhall_tournament.match.schedule import Dealing
from cardhall_tournament.process.program import Program, Remote
from cardhall_tournament.scheduling.remotes import Need, Remotes

pytestmark = pytest.mark.quick


def table(name):
    bots = Ready(name, Remote(1, Limits())), Ready("local", Program(dir=""))
    return Block(conditions=Conditions("sipa", 2, {}), bots=bots, dealing=Dealing("x"))


@pytest.fixture
def final():
    """Both are connected as it begins. `final.clock.return_value` is the time."""
    with patch("time.monotonic", return_value=1000) as clock:
        remotes = Remotes("relay", lambda: remotes.there, patience=60)
        remotes.there, remotes.clock = {"ana": 16, "ben": 16}, clock
        remotes.begin_stage(["ana", "ben"])
        remotes.look()
        yield remotes


def miss(final, name, then_seconds):
    final.begin(table(name))
    final.finish(table(name), BlockResult(unreached=name))
    final.clock.return_value += then_seconds
    final.look()


def test_only_one_that_is_away_is_given_up_and_only_until_it_is_back(final):
    miss(final, "ben", 30)
    del final.there["ana"]
    final.stop_waiting()
    assert not final.absent
    final.clock.return_value += 31
    final.stop_waiting()
    assert final.absent == {"ana"}
    final.there["ana"] = 1
    final.look()
    assert not final.absent


def test_one_that_stays_connected_and_hangs_up_before_every_game_is_given_up(final):
    for _ in range(12):
        assert not final.absent
        miss(final, "ana", 5)
    miss(final, "ana", 5), miss(final, "ana", 5)
    assert final.absent == {"ana"}


def test_a_slow_client_cannot_hold_all_the_tables_that_have_an_uploaded_bot(final):
    while final.has_room(Need(("ana",), True), cores=2):
        final.begin(table("ana"))
    assert final.has_room(Need(("ben",), True), cores=2) and final.has_room(Need(("ana",), False), cores=2)
