"""What makes the marks hold up: the expert, copies, extensions, libraries, and the way back to a course."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.errors import Refusal
from cardhall_tournament.store.contest.store import opened
from tests.check_bot.test_dependencies import write_wheel
from tests.contest.hosting import Hosted, archive
from tests.support import cardhall, need, wait_for

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Email,deadline
Points Possible,,,,,,
"North, A",011,s1,north,One,north@example.com,
../South,012,s2,south,One,south@example.com,
West,013,s3,west,Two,west@example.com,2999-01-01T00:00Z
East,014,s4,east,Two,east@example.com,
"""
EXPERT = "from cardhall_bots import house_bot, run\nrun(house_bot('expert'))\n"


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


@pytest.mark.long
def test_a_course_with_a_copy_an_extension_and_late_work_ends_in_marks_for_canvas(tmp_path):
    need("bwrap")
    with Hosted(tmp_path / "cup", CANVAS, options="max_rounds = 1") as contest:
        contest.act("pause")
        merge = {row["name"]: row for row in contest.sheet("/keys.csv")}
        north, south, west, _ = (row["key"] for row in merge.values())
        assert (merge["West"]["Email"], merge["West"]["ID"]) == ("west@example.com", "013")

        cheat = archive(more={"bot.py": EXPERT}, run="/cardhall/python bot.py")
        assert "house_bots" in contest.upload(north, cheat)["problem"]
        contest.upload(north, archive("last"))
        contest.upload(south, archive("last", trap="pass  # All my own work."))
        contest.act("deadline", deadline=soon(1))
        wait_for(lambda: "The final begins at" in contest.get("/"))
        assert contest.call("/api/uploads", north, archive())[0] == 403
        assert ["extension" in contest.get(*page) for page in (["/"], ["/me", north], ["/me", west])] == [
            False,
            False,
            True,
        ]
        assert contest.upload(west, archive())["status"] == "accepted"
        assert contest.call("/api/uploads?entrant=4", west, archive())[0] == 401
        assert contest.call("/api/uploads?entrant=4", contest.organiser, archive("shouting"))[0] == 200
        assert not (contest.folder / "final").exists()

        contest.act("final")
        marks = contest.marks()
        assert [*marks["West"]][:5] == CANVAS.split(",")[:5] and marks["West"]["ID"] == "013"
        assert {name: row["plays_like"] for name, row in marks.items()} == {
            "North, A": "../South",
            "../South": "North, A",
            "West": "East",
            "East": "West",
        }
        page = contest.get("/organiser", contest.organiser)
        assert all(
            re.search(rf"{act} <bdi[^>]*>{name}", page) for act, name in [(" to", "West"), (" for", "East")]
        )
        assert "#game=pair-2" in contest.get("/similar", contest.organiser)
        assert {contest.call(path, north)[0] for path in ("/similar", "/sources.zip")} == {401}
        assert "plays like" not in contest.get("/final") + contest.get("/me", north)

        cardhall("contest", "sources", contest.file, "--to", tmp_path / "sources")
        unpacked = {
            str(path.relative_to(tmp_path / "sources")) for path in (tmp_path / "sources").glob("*/*")
        }
        download = zipfile.ZipFile(io.BytesIO(contest.call("/sources.zip", contest.organiser)[1]))
        assert unpacked == {*download.namelist()} and len(unpacked) == 8
        assert b"All my own work" in download.read("_._South/bot.py")
        cardhall("contest", "sources", contest.file, "--to", tmp_path / "sources", code=2)

        query = re.search(r"record\?(id=[\w-]+)", contest.get("/games?show=final", north))[1]
        (tmp_path / "game.json").write_text(contest.get(f"/record?{query}", north))
        sent = contest.get(f"/transcript?{query}", north).splitlines()
        assert cardhall("transcript", tmp_path / "game.json").stdout.splitlines()[-1] == sent[-1]
        played = json.loads((tmp_path / "game.json").read_text())["bots"]
        outsider = next(row["key"] for name, row in merge.items() if name not in played)
        assert {
            contest.call(f"/{page}?{query}", outsider)[0] for page in ("record", "transcript", "game")
        } == {404}

        # An extension that comes after the final opens the contest for its owner alone.
        assert contest.act("extend", entrant=1, deadline=soon(3600)) == 200
        assert [contest.call("/api/uploads", key, archive())[0] for key in (north, south, west)] == [
            200,
            403,
            403,
        ]
        assert contest.call("/marks.csv", contest.organiser)[0] == 404


@pytest.mark.quick
@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2999-03-03", "2999-03-03T17:00+05:45"),
        ("2999-03-03 09:30", "2999-03-03T09:30+05:45"),
        ("2999-03-03T09:30:00Z", "2999-03-03T09:30Z"),
        ("-", None),
        ("3/4/2999", "year first"),
        ("2020-03-03", "past"),
    ],
)
def test_an_extension_is_read_as_people_type_it(tmp_path, cell, meant):
    contest = Hosted(tmp_path, f"name,Deadline\nana,{cell}\n", own="deadline = 2999-03-01T17:00:00+05:45")
    if meant and not meant[0].isdigit():
        with pytest.raises(Refusal, match=f"ana.*{meant}"):
            take_up(contest.file, tmp_path)
        return
    take_up(contest.file, tmp_path)
    with opened(tmp_path) as store:
        assert store.entrants.named("ana").extension == (meant and datetime.fromisoformat(meant).timestamp())


@pytest.mark.nightly
def test_a_library_that_is_added_for_one_entrant_lets_them_in_and_keeps_the_others_ratings(tmp_path):
    need("bwrap")
    with Hosted(tmp_path / "cup", top="# libraries") as contest:
        ana, ben = contest.keys().values()
        version = contest.upload(ana, archive())["version"]
        needy = archive(trap="import extra", more={"requirements.txt": "extra>=1\n"}, run="python3 bot.py")
        failed = contest.upload(ben, needy)
        assert "'extra' is missing" in failed["problem"]
        games = contest.wait_until_playing("ana", version)["games"]
        wait_for(
            lambda: (
                "still to be" not in (page := contest.get("/organiser", contest.organiser))
                and "flagged" in page
            )
        )
        contest.act("pause")
        contest.edit("# libraries", f'libraries = ["{write_wheel(tmp_path, "extra")}"]')
        wait_for(
            lambda: "ben" in contest.ladder() and "being checked again" not in contest.get("/me", ana), 120
        )
        assert contest.verdict(ben, failed["id"])["status"] == "accepted"
        assert contest.wait_until_playing("ana", version)["games"] >= games
