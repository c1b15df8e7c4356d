"""Entries as course systems hand them over, and as students' machines spell their names."""

from unicodedata import normalize

import pytest

from tests.runner.support import TROUBLE, League
from tests.support import cardhall_process, need
from tests.versions.archives import FILES, KINDS, under, write_tar, write_zip


def test_the_bulk_downloads_of_moodle_and_canvas_play(tmp_path):
    need("bwrap")
    north, south = (tmp_path / f"entries/{name}_assignsubmission_file" for name in ("north_41", "south_42"))
    for folder in north, south:
        folder.mkdir(parents=True)
        write_zip(folder / "mybot.zip", under("mybot"))
    (north / "report.pdf").touch()
    write_zip(south / "mybot (old).zip", FILES)
    write_tar(tmp_path / "entries/west_LATE_43_7_mybot.tar-1.gz", FILES)
    league = League(tmp_path, {}, entries="entries", deals=1)
    league.run("--jobs", 1)
    assert (league.standings().keys(), league.faults()) == ({north.name, "west_LATE_43_7_mybot"}, [])
    [left_out] = league.summary()["left_out"]
    assert (left_out["name"], "2 archives" in left_out["cause"]) == (south.name, True)


@pytest.mark.quick
def test_accents_from_a_mac_play_even_under_an_ascii_locale(tmp_path):
    files = {
        "bot.toml": 'run = "python3\u00a0-S stratégie.py"',
        normalize("NFD", "stratégie.py"): TROUBLE.read_text(),
    }
    KINDS["flat"][1](tmp_path / "zoé.zip", under(normalize("NFD", "zoé"), files))
    league = League(tmp_path, {"zoé": {"dir": "zoé.zip"}, "house": "house:simple"}, deals=1)
    league.write()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    cardhall_process("run", league.file, "--out", league.out, "--jobs", 1, env=ascii_only)
    assert (league.standings().keys(), league.faults()) == ({"zoé", "house"}, [])
