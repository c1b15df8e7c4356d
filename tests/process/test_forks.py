"""Unsandboxed bots whose processes leave their session, and never live long enough to be looked at."""

import json
import subprocess
import sys

import pytest

from cardhall_tournament.process import linux
from tests.support import ROOT, lacking

pytestmark = pytest.mark.quick


def chase(tmp_path, *habits):
    if not linux.IS_LINUX:
        lacking("only Linux lets a process adopt orphans")
    command = [sys.executable, "-m", "tests.process.chasing", tmp_path / "beats", *habits]
    return json.loads(subprocess.check_output(command, cwd=ROOT, timeout=60))


@pytest.mark.parametrize("habit", ["settled", "restless"])
def test_a_chain_of_forks_is_paused_and_ended_with_its_bot(tmp_path, habit):
    seen = chase(tmp_path, habit)
    assert seen == {"began": True, "paused": False, "resumed": True, "killed": False, "left": 0}


def test_a_chain_that_hides_whose_it_is_is_ended_at_the_next_look(tmp_path):
    seen = chase(tmp_path, "restless", "unmarked")
    assert seen == {"began": True, "after a look": False, "killed": False, "left": 0}
