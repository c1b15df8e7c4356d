"""Which upload is checked next, which one counts, and who gets the machine's time."""

import json
from collections import Counter

import numpy as np
import pytest

from cardhall_tournament.contest.contest_file import write_new
from cardhall_tournament.contest.play.shares import EntrantShares
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.scheduling.ladder import Contender, Ladder
from cardhall_tournament.store.contest.store import opened
from tests.contest.hosting import Hosted, archive
from tests.support import wait_for

UNSANDBOXED = "--jobs", 1, "--no-sandbox"


def test_entrants_take_turns_a_newer_upload_goes_first_and_the_ladder_keeps_a_share(tmp_path):
    builds = tmp_path / "builds"

    def slow(name, ending):
        return archive(build=f"sh -c 'echo {name} >> {builds}; sleep 2; {ending}'")

    with Hosted(tmp_path, "name\nana\nben\ncho\n", UNSANDBOXED) as contest:
        keys = contest.keys()
        contest.wait_until_playing("cho", contest.upload(keys["cho"], archive())["version"])
        first = contest.send(keys["ana"], slow("ana-1", "false"))
        wait_for(builds.exists)
        endings = {2: "true", 3: "true", 4: "true", 5: "false"}
        ids = {
            number: contest.send(keys["ana"], slow(f"ana-{number}", end)) for number, end in endings.items()
        }
        contest.send(keys["ben"], slow("ben", "false"))
        contest.verdict(keys["ana"], first)
        games = contest.summary()["games"]
        wait_for(lambda: contest.summary()["games"] > games)
        assert json.loads(contest.get(f"/api/uploads/{ids[4]}", keys["ana"]))["status"] != "accepted"
        verdicts = [contest.verdict(keys["ana"], id)["status"] for id in ids.values()]
    assert verdicts == ["failed", "failed", "accepted", "failed"]
    assert builds.read_text().split() == ["ana-1", "ben", "ana-5", "ana-4"]


@pytest.mark.nightly
def test_uploads_are_checked_again_under_new_limits_and_rated_afresh_under_new_options(tmp_path):
    with Hosted(tmp_path, flags=UNSANDBOXED) as contest:
        key = contest.keys()["ana"]
        contest.act("pause")
        lean = contest.upload(key, archive())
        greedy = contest.upload(
            key, archive(trap="act.hoard = getattr(act, 'hoard', 0) or b'x' * (80 << 20); time.sleep(0.01)")
        )

        def upload(which):
            return json.loads(contest.get(f"/api/uploads/{which['id']}", key))

        contest.edit("[limits]", "[limits]\nmemory_mb = 50")
        wait_for(lambda: upload(lean)["version"] != lean["version"])
        assert (upload(greedy)["status"], "memory_mb" in upload(greedy)["problem"]) == ("failed", True)
        assert 'id="lapsed"' in contest.get("/me", key)
        contest.act("resume")
        contest.wait_until_playing("ana", upload(lean)["version"])

        contest.act("pause")
        contest.edit("target = 2", "target = 3")
        wait_for(lambda: not any(row["games"] for row in contest.ladder().values()))
        assert "game?number=" in contest.get("/games", key)

        # The lower limit may have been a slip.
        contest.edit("memory_mb = 50", "")
        contest.act("final")
        assert contest.marks()["ana"]["version"] == greedy["version"]


@pytest.mark.quick
def test_the_later_upload_counts_though_the_clock_was_set_back(tmp_path):
    file = write_new(tmp_path, "sipa")
    (tmp_path / "roster.csv").write_text("name\nana\n")
    take_up(file, tmp_path)
    with opened(tmp_path) as store:
        earlier, later = (store.uploads.add(1, "0" * 64, 1, at) for at in (10_000, 10_000 - 3600))
        for id in later, earlier:
            store.uploads.judge(id, True, None, [])
        assert store.entrants.get(1).upload_id == later
        store.uploads.choose(store.uploads.get(earlier))
        assert store.entrants.get(1).upload_id == earlier


@pytest.mark.quick
def test_a_slow_bot_that_is_always_new_gets_no_more_than_its_share_of_the_time():
    shares, used, rng = EntrantShares(), Counter(), np.random.default_rng(0)
    old = [Contender(id, str(id), id == 0, 0, 500, 100, 300) for id in range(9)]
    for _ in range(1000):
        ladder = Ladder([*old, Contender(9, "slow", False, 0, 0, 0, 0)], 2, rng)
        ladder.count_in([*rng.choice(9, 7, replace=False)], 50)
        for id in filter(None, ladder.next_table(shares.resting(range(1, 10), []))):
            shares.charge(id, seconds := 30 if id == 9 else 1)
            used[id] += seconds
    assert 1 / 9 < used[9] / used.total() < 3 / 9


@pytest.mark.quick
def test_a_slow_house_bot_gets_about_half_an_entrants_time():
    shares, seconds = EntrantShares(), {1: 0.0, 2: 0.0, -3: 0.0}
    for _ in range(2000):
        turn = {1: 0.1, 2: 0.1} | ({} if shares.has_had_enough(-3, [1, 2]) else {-3: 1.0})
        for id, spent in turn.items():
            shares.charge(id, spent)
            seconds[id] += spent
    assert 0.4 < seconds[-3] / seconds[1] < 0.7
