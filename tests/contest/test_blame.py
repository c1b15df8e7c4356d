"""Only an entry's own failure is stored against it. When the machine fails, the work waits."""

import json
import os
import shutil
import tarfile
import urllib.request

import psutil
import pytest

from cardhall_tournament.store.contest.store import opened
from tests.contest.hosting import Hosted, archive
from tests.runner.support import records
from tests.support import free_address, need, wait_for


def sparse_tar_cut_short():
    """As `tar -S` makes it, with a map of holes that goes on in a block that is not there."""
    info = tarfile.TarInfo("weights")
    info.type = tarfile.GNUTYPE_SPARSE
    header = bytearray(info.tobuf(tarfile.GNU_FORMAT))
    header[482], header[148:156] = 1, b" " * 8
    header[148:156] = b"%06o\0 " % sum(header)
    return bytes(header).ljust(700, b"\0")


def test_an_unreadable_upload_fails_alone_and_health_tells_when_play_has_stopped(tmp_path):
    need("bwrap")
    (tmp_path / "books").mkdir()
    with Hosted(tmp_path / "cup", top='read = ["../books"]') as contest:
        keys = contest.keys()
        contest.act("pause")
        assert contest.upload(keys["ana"], sparse_tar_cut_short())["status"] == "failed"
        assert contest.health() == (200, False)

        # The bot cannot start without what the organiser gives it, and that is not its fault.
        (tmp_path / "books").rmdir()
        waiting = contest.send(
            keys["ben"], archive(run=f"sh -c 'cd {tmp_path}/books && exec python3 -S /bot/bot.py'")
        )
        wait_for(lambda: contest.health() == (200, True))
        assert "books" in contest.get("/organiser", contest.organiser)
        psutil.Process(contest.process.pid).children()[0].kill()
        wait_for(lambda: contest.health() == (503, True))
        (tmp_path / "books").mkdir()
        assert contest.verdict(keys["ben"], waiting)["status"] == "accepted"
        wait_for(lambda: contest.health() == (200, False))


@pytest.mark.long
def test_a_full_disk_holds_up_the_ladder_the_uploads_and_the_final_until_there_is_room(tmp_path):
    metrics, small = free_address(), tmp_path / "small"
    contest = Hosted(tmp_path, flags=("--jobs", 1, "--out", small, "--metrics", metrics, "--no-sandbox"))
    small.mkdir()
    contest.wrapper = [need("bwrap"), "--die-with-parent", "--dev-bind", "/", "/"]
    contest.wrapper += ["--size", 64 << 20, "--tmpfs", small]
    with contest:
        keys, [server] = contest.keys(), psutil.Process(contest.process.pid).children()
        large = archive(more={"weights": " " * (8 << 20)})
        contest.wait_until_playing("ana", version := contest.upload(keys["ana"], large)["version"])
        inside = f"/proc/{server.pid}/root{small}"
        filler = f"{inside}/filler"
        os.mkdir(unused := f"{inside}/bots/{'0' * 64}")
        with open("/dev/zero", "rb") as zeros, pytest.raises(OSError), open(filler, "wb") as file:
            shutil.copyfileobj(zeros, file)
        assert contest.call("/api/uploads", keys["ben"], archive())[0] == 507
        with urllib.request.urlopen(f"http://{metrics}/metrics") as scraped:
            assert b"cardhall_contest_disk_full 1" in scraped.read()
        assert contest.health()[1]

        os.truncate(filler, os.path.getsize(filler) - (2 << 20))  # The store has room, and uploads have none.
        wait_for(lambda: not os.path.exists(unused))
        os.truncate(filler, os.path.getsize(filler) - (5 << 20))
        wait_for(lambda: contest.act("pause") == 200)
        waiting = contest.send(keys["ben"], archive("last", more={"weights": " " * (8 << 20)}))
        wait_for(lambda: "No space left" in contest.get("/organiser", contest.organiser))
        contest.act("withdraw", entrant=2)
        os.rename(f"{inside}/bots/{version}", f"{inside}/lost")  # The final must unpack it again.
        contest.act("final")
        wait_for(lambda: "Play has stopped" in contest.get("/organiser", contest.organiser))
        assert contest.call("/marks.csv", contest.organiser)[0] == 404

        os.unlink(filler)
        assert contest.marks()["ana"]["status"] == "played"
        assert contest.verdict(keys["ben"], waiting)["status"] == "accepted"


@pytest.mark.nightly
def test_a_final_is_counted_again_from_its_stored_games(tmp_path):
    need("bwrap")
    book, roster = tmp_path / "book.txt", "name,team,number\nana,,1\nben,reds,2\ncho,,3\ndee,,4\n"
    book.touch()
    with Hosted(tmp_path / "cup", roster, top='read = ["../book.txt"]') as contest:
        keys = contest.keys()
        contest.act("pause")
        contest.upload(keys["ana"], archive(run=f"sh -c 'cat {book} && exec python3 -S bot.py'"))
        contest.upload(keys["ben"], archive("last"))
        contest.upload(keys["cho"], archive())
        contest.act("disqualify", entrant=3)
        contest.act("final")
        without_cho = contest.marks()
        assert [row["status"] for row in without_cho.values()] == [
            "played",
            "played",
            "disqualified",
            "no entry",
        ]
        for name in "standings.csv", "standings.json", "report.html":
            published = (contest.folder / "final/public" / name).read_text()
            assert (
                "ben" in published,
                ">cho<" in published or "cho," in published or '"cho"' in published,
            ) == (True, False)
        assert "dee," not in (contest.folder / "final/public/standings.csv").read_text()

        contest.act("reinstate", entrant=3)
        marks = contest.marks()
        assert (marks["cho"]["status"], marks["cho"]["games"]) == ("played", "8")

        book.unlink()
        shutil.rmtree(contest.folder / "bots")
        (contest.folder / "roster.csv").write_text(roster.replace("ana,,1", "ana,,11"))
        contest.printed_keys()
        assert contest.marks() == marks | {"ana": marks["ana"] | {"number": "11"}}
        contest.act("disqualify", entrant=3)
        without_cho["ana"]["number"] = "11"
        # Whom an entry plays like is still said, since that may be why it was disqualified.
        assert contest.marks() == {
            name: row | {"plays_like": marks[name]["plays_like"]} for name, row in without_cho.items()
        }

        (contest.folder / "roster.csv").write_text(roster.replace("ana,,", "ana,reds,"))
        wait_for(lambda: "team can no longer" in contest.get("/organiser", contest.organiser))


@pytest.mark.nightly
def test_the_games_of_an_earlier_final_keep_their_ids(tmp_path):
    with Hosted(tmp_path, flags=("--jobs", 1, "--no-sandbox")) as contest:
        contest.act("pause")
        contest.upload(contest.keys()["ana"], archive())
        finals = []
        for act in "final", "reopen", "final":
            contest.act(act)
            if act == "final":
                contest.marks()
                finals.append(records(contest.folder / "final"))
        assert not {game["id"] for game in finals[0]} & {game["id"] for game in finals[1]}
        for game in finals[0][0], finals[1][0]:
            assert json.dumps(game["id"]) in contest.get(f"/final-game?id={game['id']}")
            assert "version?upload=" in contest.get(f"/dispute?game={game['id']}", contest.organiser)


@pytest.mark.nightly
def test_an_entry_that_was_accepted_plays_the_final_though_the_size_limit_has_been_lowered(tmp_path):
    with Hosted(tmp_path, flags=("--jobs", 1, "--no-sandbox"), own="upload_mb = 9") as contest:
        contest.act("pause")
        contest.upload(contest.keys()["ana"], archive(more={"weights": " " * (8 << 20)}, language_model=True))
        contest.edit("upload_mb = 9", "upload_mb = 1")
        contest.act("final")
        assert contest.marks()["ana"]["status"] == "played"


@pytest.mark.nightly
def test_a_final_that_plays_on_keeps_its_uploads_though_another_has_come_to_count(tmp_path):
    with Hosted(tmp_path, flags=("--jobs", 1, "--no-sandbox")) as contest:
        keys = contest.keys()
        contest.act("pause")
        uploads = [contest.upload(keys["ana"], archive(habit)) for habit in ("", "last")]
        contest.upload(keys["ben"], archive())
        contest.act("withdraw", entrant=2)
        contest.act("final")
        assert contest.marks()["ana"]["version"] == uploads[1]["version"]
        with opened(tmp_path) as store, store.transaction():
            store.uploads.choose(store.uploads.get(uploads[0]["id"]))
        contest.act("reinstate", entrant=2)
        assert contest.marks()["ana"]["version"] == uploads[1]["version"]
