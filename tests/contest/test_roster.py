"""Rosters as course systems export them, and names as people spell them."""

import csv

import pytest

from cardhall_tournament.config.league import RosterRow
from cardhall_tournament.contest.contest_file import write_new
from cardhall_tournament.contest.roster import read_roster
from cardhall_tournament.contest.setting_up import add_entrant, take_up
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.formats.spreadsheet import cell
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.text import printable
from tests.support import cardhall

pytestmark = pytest.mark.quick

CANVAS = """\
Student,ID,SIS User ID,Section,Bots (17),Current Score
,,,,Manual Posting,
    Points Possible,,,,10.00,(read only)
"Lima, Ana",41,007,A,,
"Okafor, Ben",42,008,A,,
"Student, Test",43,,A,,
"""
MOODLE = '"First name","Last name","ID number",Institution\nAna,Lima,007,\nBen,Okafor,008,\n'
PERSIAN = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, "utf-8")
    return read_roster(tmp_path / "roster.csv")


def test_a_canvas_export_has_only_its_students_and_keeps_their_columns(tmp_path, capsys):
    ana, ben = roster(tmp_path, CANVAS)
    assert (ana.name, ben.name) == ("Lima, Ana", "Okafor, Ben")
    assert (ana.columns["Student"], ana.columns["SIS User ID"]) == ("Lima, Ana", "007")
    assert "Points Possible" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        MOODLE,
        MOODLE.replace("Last name", "Surname").replace(",", ";"),
        "Identifier,Full name\nParticipant 41,Ana Lima\nParticipant 42,Ben Okafor\n",
        "Student,LastName,FirstName\n007,Lima,Ana\n008,Okafor,Ben\n",
        "Student\nname,First name,Last name\nAna Lima,A,L\nBen Okafor,B,O\n",
        MOODLE + "Overall average,,,\n",
        "name,points\nAna Lima,1\nBen\u00a0Okafor,2\nTOTAL,3\nTotal: 2,\n",
    ],
)
def test_the_names_are_found(tmp_path, text):
    assert [row.name for row in roster(tmp_path, text)] == ["Ana Lima", "Ben Okafor"]


def test_an_entrant_who_is_called_total_stays(tmp_path):
    file = write_new(tmp_path, "sipa")
    contest = take_up(file, tmp_path)
    with opened(tmp_path) as store:
        key = add_entrant(store, contest, RosterRow("Total", "", {}), "added", "").key
        roster(tmp_path, "name,team\nTotal,reds\nTotal Recall,\nAverage,\n")
        take_up(file, tmp_path)
        total, other = store.entrants.all()
    assert (total.key, total.team, other.name) == (key, "reds", "Total Recall")


def test_a_joiner_does_not_tell_two_names_apart(tmp_path):
    with pytest.raises(Refusal, match="taken"):
        roster(tmp_path, f"name\n{PERSIAN}\n{PERSIAN}\u200c\n")


def test_a_dash_is_no_team(tmp_path):
    teams = ["-", " \u2013 ", "--", "N/A", "none", "", "a-team", "\u2665"]
    rows = roster(tmp_path, "name,team\n" + "".join(f"{n},{team}\n" for n, team in enumerate(teams)))
    assert [row.team for row in rows] == [""] * 6 + teams[6:]


@pytest.mark.parametrize(
    "name",
    [PERSIAN, "Ana\u00a0Lima", "\u5c71\u7530\u3000\u82b1", "\u0dc1\u0dca\u200d\u0dbb\u0dd3", "👩\u200d💻"],
)
def test_a_name_is_shown_as_it_was_typed(name):
    assert printable(name) == cell(name) == name


@pytest.mark.parametrize(
    "name",
    [
        *("A\u200cna", "\u200cAna", "Ana\u200d", "Ana\u00a0", "Ana \u00a0Lima", "\u202eanA", "A\u200bna"),
        *("\u00a0::error::x", "\u00a0=1+1", PERSIAN.replace("\u200c", "\u200c\u200c")),
    ],
)
def test_what_could_only_disguise_a_name_or_hide_a_command_is_spelt_out(name):
    assert "\\" in printable(name)


def test_the_keys_come_with_the_addresses_to_send_them_to(tmp_path):
    file = write_new(tmp_path, "sipa")
    roster(tmp_path, "name,number,Email address\nana,1,ana@example.com\n")
    [row] = csv.DictReader(cardhall("contest", "keys", file).stdout.splitlines())
    assert ([*row], row["Email address"]) == (
        ["name", "key", "link", "number", "Email address"],
        "ana@example.com",
    )
