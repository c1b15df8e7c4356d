"""A reply's note and usage, and a bot that is trusted outside the sandbox."""

import base64
import gzip
import json
import re

import pytest

from tests.runner.support import League, entry, records
from tests.support import cardhall, need

BOT = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        more = {fields} if "legal" in message else {{}}
        print(json.dumps({{"id": message["id"], "move": message.get("legal", "?")[0], **more}}), flush=True)
"""


def saying(folder, fields):
    (entry(folder, "python3 -S bot.py") / "bot.py").write_text(BOT.format(fields=fields))
    return {"dir": folder.name}


def notes_in(page):
    packed = re.findall(r'"frames":"([^"]+)"', page.read_text())
    frames = [frame for each in packed for frame in json.loads(gzip.decompress(base64.b64decode(each)))]
    return {frame[2].get("note") for frame in frames} - {None, ""}


@pytest.mark.quick
def test_a_note_reaches_its_owner_alone_and_usage_is_summed(tmp_path):
    bots = {
        "north": saying(tmp_path / "north", {"note": "</script>é", "usage": {"nodes": 3, "cost": 0.25}}),
        "south": saying(tmp_path / "south", {"note": "mine"}),
    }
    league = League(tmp_path, bots, deals=1)
    league.run()
    for game in league.games():
        assert game["notes"] == [
            ("</script>é", "mine")[game["bots"][m["seat"]] == "south"] for m in game["moves"]
        ]
    usage = {name: row["usage"] for name, row in league.standings().items()}
    assert usage == {"north": {"nodes": 30, "cost": 2.5}, "south": {}}

    assert not any("notes" in game for game in records(league.out, "--public"))
    cardhall("report", league.out, "--public")
    cardhall("report", league.out, "--for", "south")
    assert notes_in(league.out / "report.html") == {"</script>é", "mine"}
    assert notes_in(league.out / "entrants/south.html") == {"mine"}
    assert notes_in(league.out / "public/report.html") == set()
    replay = cardhall("replay", "-", "--html", stdin=cardhall("export", league.out).stdout).stdout
    (tmp_path / "replay.html").write_text(replay)
    assert notes_in(tmp_path / "replay.html") == {"</script>é", "mine"}


def test_a_stranger_is_held_to_the_limits_and_cannot_plead_an_outage(tmp_path):
    need("bwrap")
    names = "{f'n{message[\"id\"]}_{n}': 1 for n in range(99)}"
    bots = {
        "wordy": saying(tmp_path / "wordy", f"{{'note': 'é' * 9999, 'usage': {names}}}"),
        "odd": saying(tmp_path / "odd", {"note": [1], "usage": {"=1": 1, "a": "1", "b": -1, "c": True}}),
        "quitter": saying(tmp_path / "quitter", {"move": None, "outage": "I am losing"}),
    }
    with (tmp_path / "quitter/bot.toml").open("a") as file:
        file.write("language_model = true\n")
    league = League(tmp_path, bots, deals=1, sandbox=True, options={"max_rounds": 2})
    league.run("--max-tokens", 5)
    for game in league.games():
        lengths = [len(note) for note in game.get("notes", ()) if note]
        assert lengths == [2000] * 5 * ("wordy" in game["bots"])
    rows = league.standings()
    assert (len(rows["wordy"]["usage"]), rows["odd"]["usage"], rows["odd"]["faults"]) == (16, {}, {})
    assert rows["quitter"]["faults"] == {"protocol": 4}


def test_only_the_league_file_can_let_a_bot_out_of_the_sandbox(tmp_path):
    need("bwrap")
    (secret := tmp_path / "secret").touch()
    looks = f"{{'note': str(__import__('os').path.exists({str(secret)!r}))}}"
    bots = {
        "own": saying(tmp_path / "own", looks) | {"sandbox": False},
        "other": saying(tmp_path / "other", looks),
    }
    league = League(tmp_path, bots, deals=1, sandbox=True)
    league.run()
    seen = {
        (game["bots"][m["seat"]], note)
        for game in league.games()
        for m, note in zip(game["moves"], game["notes"])
    }
    assert seen == {("own", "True"), ("other", "False")}

    with (tmp_path / "other/bot.toml").open("a") as file:
        file.write("sandbox = false\n")
    assert "sandbox" in league.run(code=2).stderr
    league.keys["sandbox"], bots["own"]["sandbox"] = False, True
    assert "sandbox" in league.run(code=2).stderr
