"""Archives, commits and sandboxed folders, each copied once."""

import csv
import json
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from cardhall_tournament.config.entrants import from_words
from cardhall_tournament.config.league import League as Described
from cardhall_tournament.config.league import Limits
from cardhall_tournament.config.league_file import read_league
from tests.runner.support import League, entry, git, identified, play_here, records
from tests.support import cardhall, need
from tests.versions.archives import FILES, KINDS, member, under, write_tar, write_zip


def copied(source, sandbox=False):
    bots = from_words([str(source)], Limits())
    league = Described(game="sipa", players=2, options={}, bots=bots, deals=1, sandbox=sandbox)
    return identified(bots[0], league, source.parent / "out")


def tree(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.quick
def test_every_kind_of_archive_is_the_same_version_as_its_folder(tmp_path, kind):
    for name, text in FILES.items():
        (tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "bot" / name).write_text(text)
    suffix, write = KINDS[kind]
    bot = copied(write(tmp_path / f"ana{suffix}", FILES))
    assert bot.contents == copied(tmp_path / "bot").contents
    assert tree(Path(bot.program.dir)) == tree(tmp_path / "bot")
    assert os.access(f"{bot.program.dir}/start", os.X_OK)


def bomb(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("bot.toml", "")
        archive.filelist[0].file_size = 2 << 30


def cut_short(path):
    path.write_bytes(write_tar(path, FILES).read_bytes()[:400])


def through_link(path):
    write_zip(path, FILES | {"door/escaped": "x"}, links={"door": str(path.parent)})


BROKEN = {
    "../escaped": lambda path: write_zip(path, FILES | {"../../../escaped": "x"}),
    "leads out": lambda path: write_zip(path, FILES | {"..\\..\\..\\escaped": "x"}, system=0),
    "/escaped": lambda path: write_tar(path, FILES | {str(path.parent / "escaped"): "x"}),
    "door": through_link,
    "hard link": lambda path: write_tar(
        path, FILES, others=[member("x", tarfile.LNKTYPE, linkname="../secret")]
    ),
    "1,024 MiB": bomb,
    "100 folders": lambda path: write_zip(path, FILES | under("a/" * 101)),
    "64 KiB": lambda path: write_tar(path, FILES | {"x" * 100_000: ""}),
    "damaged": cut_short,
    "neither a zip nor a tar": lambda path: path.write_text("Dear organiser,"),
    "bot.toml.txt": lambda path: write_zip(path, {"bot.toml.txt": ""}),
    "'one'": lambda path: write_zip(path, under("one") | under("two")),
    "32 dotted": lambda path: write_zip(path, {"bot.toml": "a." * 20_000 + "b = 1"}),
    "bot.toml: ": lambda path: write_zip(path, {}, links={"bot.toml": "bot.toml"}),
    "link that leads out": lambda path: write_zip(path, {}, links={"bot.toml": "../../../secret"}),
}


@pytest.mark.parametrize("cause", BROKEN)
@pytest.mark.quick
def test_a_bad_archive_is_broken_with_its_cause_and_leaves_nothing(tmp_path, cause):
    (tmp_path / "secret").write_text('run = "true"')
    BROKEN[cause](tmp_path / "ana.zip")
    problem = copied(tmp_path / "ana.zip").cause
    assert "ana.zip" in problem
    assert cause in problem
    assert tree(tmp_path).keys() == {"secret", "ana.zip", "out", "out/bots"}


def test_an_empty_folder_is_a_part_of_a_version_and_a_run_is_not(tmp_path):
    plain = copied(write_zip(tmp_path / "plain.zip", FILES))
    with_folder = copied(write_zip(tmp_path / "folder.zip", FILES | {"bin/": ""}))
    assert (with_folder.contents != plain.contents, os.path.isdir(f"{with_folder.program.dir}/bin")) == (
        True,
        True,
    )
    run = {"runs/a/": "", "runs/a/results.sqlite": "", "runs/a/logs/bot.log": ""}
    assert copied(write_zip(tmp_path / "run.zip", FILES | run)).contents == plain.contents


def test_links_stay_links_and_pipes_are_left_behind(tmp_path):
    folder = entry(tmp_path / "bot")
    (tmp_path / "outside").write_text("one")
    (folder / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(folder / "pipe")
    others = [
        member("link", tarfile.SYMTYPE, linkname=str(tmp_path / "outside")),
        member("pipe", tarfile.FIFOTYPE),
        member("device", tarfile.CHRTYPE),
    ]
    files = {name: (folder / name).read_text() for name in ("bot.py", "bot.toml")}
    from_tar = copied(write_tar(tmp_path / "bot.tar", files, others=others))
    (tmp_path / "outside").write_text("two")
    assert copied(folder, sandbox=True).contents == from_tar.contents
    assert sorted(os.listdir(from_tar.program.dir)) == ["bot.py", "bot.toml", "link"]
    assert os.readlink(f"{from_tar.program.dir}/link") == str(tmp_path / "outside")


def test_an_entry_is_built_once_and_its_own_folder_is_left_untouched(tmp_path):
    need("bwrap")
    folder = entry(tmp_path / "entries" / "cho" / "my-bot", build="mkdir out")
    entry(tmp_path / "entries" / "twin", build="mkdir out")
    before = tree(folder)
    league = League(tmp_path, {"house": "house:simple"}, entries="entries", format="swiss", deals=1)
    league.run()
    first = records(league.out)
    league.run()
    assert (records(league.out), tree(folder), league.faults()) == (first, before, [])
    assert league.standings().keys() == {"cho", "twin", "house"}
    assert league.summary()["copies"] == [["cho", "twin"]]

    # Nor does an entry that breaks later stop the Swiss.
    (folder / "bot.toml").write_text("run =")
    league.run("--skip-broken")
    assert [each["name"] for each in league.summary()["left_out"]] == ["cho"]


def test_what_another_machine_built_is_built_again(tmp_path):
    need("make")
    files = {"bot.toml": 'build = "make"\nrun = "./bot"', "Makefile": "bot: start\n\tcp start bot\n"}
    write_zip(tmp_path / "ana.zip", FILES | files | {"bot": "for another processor"})
    league = League(tmp_path, {"ana": {"dir": "ana.zip"}, "house": "house:simple"}, deals=1)
    play_here(league)
    assert league.faults() == []


@pytest.mark.nightly
def test_a_contest_of_forty_archives_needs_no_script(tmp_path):
    need("bwrap")
    entries = tmp_path / "entries"
    entries.mkdir()
    sound = [f"entrant {number}" for number in range(34)] + ["=1+1"]
    for number, name in enumerate(sound):
        suffix, write = [*KINDS.values()][number % len(KINDS)]
        write(entries / f"{name}{suffix}", FILES | {"notes.txt": name})
    BROKEN["../escaped"](entries / "escapes.zip")
    BROKEN["bot.toml.txt"](entries / "misnamed.zip")
    BROKEN["damaged"](entries / "cut short.tgz")
    write_zip(entries / "unbuilt.zip", FILES | {"bot.toml": 'run = "./start"\nbuild = "false"'})
    write_zip(entries / "dead.zip", FILES | {"src/bot.py": "raise SystemExit('private words')"})
    broken = ["cut short", "dead", "escapes", "misnamed", "unbuilt"]
    league = League(tmp_path, {}, entries="entries", format="swiss", rounds=1, deals=1, duplicate=False)
    said = league.run(code=2).stderr
    assert all(name in said for name in broken if name != "dead")
    assert not league.out.exists()

    printed = league.run("--skip-broken").stdout
    assert (league.standings().keys(), league.faults()) == ({*sound}, [])
    cardhall("report", league.out, "--public")
    texts = {path.name: path.read_text() for path in (league.out / "public").iterdir()}
    for text in printed, *(text for name, text in texts.items() if name != "metrics.prom"):
        assert all(name in text for name in broken)
        assert "private words" not in text
    rows = {row["name"]: row["status"] for row in csv.DictReader(texts["standings.csv"].splitlines())}
    assert rows == dict.fromkeys([*sound[:-1], "'=1+1"], "played") | dict.fromkeys(broken, "broken")


@pytest.fixture
def repository(tmp_path):
    entry(tmp_path / "bots" / "mine")
    (tmp_path / "bots/mine/bot.toml").write_text(
        'build = "cp bot.py made.py"\nrun = "python3 -S made.py"\nignore = ["*.md"]\n'
    )
    (tmp_path / "bots/mine/README.md").write_text("as committed")
    for words in ["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "First"]:
        git(tmp_path, *words)
    return tmp_path


def test_a_gate_against_a_commit_is_skipped_until_the_bot_differs(repository):
    home = repository / "bots" / "mine"
    (home / "README.md").write_text("edited")
    (home / "made.py").write_text("from a build by hand")

    def gate(*flags, code):
        cardhall(
            "gate", "sipa", ".", "git:main", "--skip-identical", "--out", "run", *flags, cwd=home, code=code
        )
        verdict = json.loads((home / "run" / "verdict.json").read_text())
        return verdict["reason"], verdict["deals"]

    assert gate(code=1) == gate("--no-worse", code=0) == ("identical", 0)
    (home / "bot.py").write_text("raise SystemExit")
    assert gate("--no-worse", "--fail-on-fault", code=1) == ("fault", 1)
    assert {
        game["bots"][fault["seat"]] for game in records(home / "run") for fault in game["result"]["faults"]
    } == {"mine"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("git:main:bots/mine", ""),
        ("git:HEAD:bots", ""),
        ("git:mian", "'mian'"),
        ("git:--output=x", "'--output=x'"),
        ("git:main:nowhere", "'nowhere'"),
        ("git:main:bots/mine/bot.py", "'bots/mine/bot.py'"),
    ],
)
def test_a_commit_is_named_by_its_ref_and_path(repository, source, cause):
    league = League(repository, {"old": {"dir": source}, "house": "house:simple"})
    league.write()
    described = read_league(league.file, print)
    bot = identified(described.bots[0], described, league.out)
    assert cause in bot.cause if cause else bot.program.run == ("python3", "-S", "made.py")


@pytest.mark.parametrize("flags", [[], ["--depth=1"]])
def test_a_missing_commit_is_put_down_to_the_depth_only_in_a_shallow_clone(repository, flags):
    git(repository, "clone", *flags, repository.as_uri(), "clone")
    league = League(repository / "clone", {"old": {"dir": "git:HEAD~9"}, "house": "house:simple"})
    league.write()
    described = read_league(league.file, print)
    assert ("fetch-depth" in identified(described.bots[0], described, league.out).cause) == bool(flags)
