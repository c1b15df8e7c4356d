"""The roster and the contest file, as people save them and as they get them wrong."""

import pytest

from cardhall_tournament.config.league import RosterRow, check_league
from cardhall_tournament.contest.contest_file import read_contest, write_new
from cardhall_tournament.contest.final import final_league
from cardhall_tournament.contest.roster import read_roster
from cardhall_tournament.contest.setting_up import take_up
from cardhall_tournament.contest.state import Final, State
from cardhall_tournament.errors import Refusal
from cardhall_tournament.scheduling.formats import planned_games
from cardhall_tournament.store.contest.store import opened
from tests.support import cardhall

pytestmark = pytest.mark.quick
CLEAN = 'name,team,Number\n"Lima, José",reds,007\nBen,,8\n'


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "Name\tTeam\tNumber\r\nLima, José\treds\t007\r\nBen\t\t8\r\n".encode("utf-16"),
        "sep=;\nNAME ;Team;Number;\nLima,  Jose\u0301;reds;007;\n;;;\nBen\u00a0;;8;",
        "Spring course,,\n\n" + CLEAN.replace(",reds", ", reds"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    assert roster(tmp_path, text) == [
        RosterRow("Lima, José", "reds", {"Number": "007"}),
        RosterRow("Ben", "", {"Number": "8"}),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.encode("cp1252"), "UTF-8"),
        (b"PK\x03\x04", "CSV"),
        ("Vorname,Nachname\nAna,Lima\n", "Vorname"),
        (CLEAN + "Ben,,9\n", "line 4.*'Ben'"),
        (CLEAN + ",,9\n", "line 4"),
        ("name\nLima, Ana\n", "line 2"),
        ('name\n"Ana\nBen\n', "line 3"),
        ("name,Name\n", "'name'"),
        (f"```csv\n{CLEAN}```\n", "line 5.*Markdown"),
        ("team,name\nreds,Ana\n ``` ", "line 3.*Markdown"),
        ("name\n" + "".join(f"{number}\n" for number in range(951)), "950"),
    ],
    ids=range(11),
)
def test_a_mistake_in_a_roster_is_named(tmp_path, text, cause):
    with pytest.raises(Refusal, match=f"roster.csv: .*{cause}"):
        roster(tmp_path, text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# deadline =", "deadline = 2027-03-01T17:00:00 #", "time zone"),
        ("# deadline =", "deadline = 2027-03-01 #", "time zone"),
        ("# deadline =", "deadline = 1.3.2027 #", "T17:00"),
        ("# deadline =", "deals = 5 #", "deals"),
        ("# deadline =", "dedline = 5 #", "'deadline'"),
        ("deals =", 'format = "swis"\ndeals =', "'swiss'"),
        ("deals =", 'entries = "."\ndeals =', "entries"),
        ("roster.csv", "class.csv", "class.csv"),
        ("[contest]", "[cup]", r"\[contest\]"),
    ],
)
def test_a_mistake_in_a_contest_file_is_named(tmp_path, old, new, cause):
    file = write_new(tmp_path, "sipa")
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(Refusal, match=f"contest.toml: .*{cause}"):
        read_contest(file)


def test_a_new_contest_is_closed_to_strangers_has_no_duplicate_deals_and_overwrites_nothing(tmp_path):
    file = write_new(tmp_path, "sipa")
    file.write_text(file.read_text().replace("# deadline =", 'deadline = "1971-01-01 01:00+01:00" #'))
    contest = read_contest(file)
    assert (contest.join_code, contest.league.duplicate, contest.deadline) == (None, False, 365 * 86_400)
    with pytest.raises(Refusal, match=r"contest\.toml"):
        write_new(tmp_path, "rummy")


@pytest.mark.parametrize(("game", "format"), [("sipa", "swiss"), ("syncd", "round-robin")])
def test_the_final_of_five_hundred_is_one_that_can_finish(tmp_path, game, format):
    file = write_new(tmp_path, game)
    (tmp_path / "roster.csv").write_text("name\n" + "".join(f"{number}\n" for number in range(500)))
    contest = take_up(file, tmp_path)
    with opened(tmp_path) as store:
        for entrant in store.entrants.all():
            store.uploads.judge(store.uploads.add(entrant.id, "0" * 64, 1, 1), True, None, [])
        league = final_league(store, contest, tmp_path)
    check_league(league)
    assert (len(league.bots), league.format) == (500, format)
    assert 100_000 < planned_games(league) < 300_000


def test_taking_up_the_files_keeps_the_servers_hold_on_the_store(tmp_path):
    """Otherwise another process thinks that it is the last to leave, and removes the log that is in use."""
    file = write_new(tmp_path, "sipa")
    take_up(file, tmp_path)
    with opened(tmp_path) as store:
        store.entrants.all()
        take_up(file, tmp_path)
        cardhall("contest", "keys", file)
        assert (tmp_path / "contest.sqlite-wal").exists()


def test_the_organisers_bot_may_not_hold_the_contest(tmp_path):
    file = write_new(tmp_path, "sipa")
    (tmp_path / "bot.toml").write_text('run = "true"')
    file.write_text(file.read_text() + '[[bot]]\nname = "mine"\ndir = "."\n')
    with pytest.raises(Refusal, match="'mine' a folder"):
        take_up(file, tmp_path)


@pytest.mark.parametrize("slip", ["Reds", "reds.", "\uff52eds"])
def test_a_team_is_spelled_in_one_way(tmp_path, slip):
    file = write_new(tmp_path, "sipa")
    roster(tmp_path, "name,team\nAna,reds\nBen,reds\n")
    take_up(file, tmp_path)
    roster(tmp_path, f"name,team\nAna,reds\nBen,{slip}\n")
    with pytest.raises(Refusal, match=slip):
        take_up(file, tmp_path)
    roster(tmp_path, f"name,team\nAna,{slip}\nBen,{slip}\n")
    take_up(file, tmp_path)


def test_a_deadline_that_is_ahead_opens_the_contest_again(tmp_path):
    file = write_new(tmp_path, "sipa")
    text = file.read_text()
    contest = take_up(file, tmp_path)
    with opened(tmp_path) as store:
        state = State(store)
        with store.transaction():
            state.set_final(Final(contest.league))
        seed = state.final_seed
        file.write_text(text + "deadline = 2999-03-01T17:00:00Z\n")
        deadline = take_up(file, tmp_path).deadline
        assert (state.is_closed, state.deadline, state.final_seed == seed) == (False, deadline, False)


def take_up_roster(folder, lines):
    """Gives each name's key."""
    roster(folder, f"name,Renamed from\n{lines}\n")
    take_up(folder / "contest.toml", folder)
    with opened(folder) as store:
        return {entrant.name: entrant.key for entrant in store.entrants.all()}


def test_a_name_can_be_corrected_again_and_back_and_after_it_was_simply_changed(tmp_path):
    write_new(tmp_path, "sipa")
    key = take_up_roster(tmp_path, "Ana")["Ana"]
    assert take_up_roster(tmp_path, "Anna")["Anna"] != key
    for line in "Anna,Ana", "Anna,Ana", "Anna", "Anne,Ana", "Ana,Anne":
        assert take_up_roster(tmp_path, line) == {line.partition(",")[0]: key}


@pytest.mark.parametrize(
    ("lines", "culprit"),
    [
        ("Anna\nBenn,Bne", "'Bne'"),
        ("Ben,Anna", "'Ben'"),
        ("Anna\nBen,Cho", "'Ben'"),
        ("Anna\nBen\nAna", "'Ana'"),
        ("Anna\nBen\nBenn,Ben", "'Ben'"),
        ("Anna\nBo,Ben\nBob,Ben", "'Bo'"),
    ],
    ids=["unknown", "in use", "has an upload", "a former name", "both names", "twice"],
)
def test_a_renaming_that_could_give_away_an_entry_changes_nothing(tmp_path, lines, culprit):
    write_new(tmp_path, "sipa")
    take_up_roster(tmp_path, "Ana\nBen\nCho")
    keys = take_up_roster(tmp_path, "Anna,Ana\nBen")
    with opened(tmp_path) as store, store.transaction():
        store.uploads.add(store.entrants.named("Ben").id, "0" * 64, 1, 1)
    with pytest.raises(Refusal, match=culprit):
        take_up_roster(tmp_path, lines)
    assert take_up_roster(tmp_path, "Anna\nBen") == keys
