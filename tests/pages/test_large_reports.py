"""However many the bots and however long the games, the report stays small."""

from tests.support import cardhall

LATE_CRASHER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act" and message["view"]["step"] >= 4000:
        sys.exit("tired")
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": message.get("legal", [""])[0]}), flush=True)
"""


def test_the_most_bots_with_the_longest_names(tmp_path, page):
    lines = ['game = "sipa"', 'format = "swiss"', "rounds = 1", "deals = 1", "options = { target = 1 }"]
    for number in range(500):
        lines += ["[[bot]]", f'name = "{"<`|" * 330}{number}"', 'run = "house:random"']
    (tmp_path / "league.toml").write_text("\n".join(lines))
    cardhall("run", "league.toml", "--out", "run", "--jobs", 1, cwd=tmp_path)
    report = tmp_path / "run" / "report.html"
    assert report.stat().st_size < 10_000_000
    summary = (tmp_path / "run" / "summary.md").read_text()
    assert len(summary) < 65_536
    assert "450 more" in summary
    page.goto(report.as_uri())
    assert len(set(page.locator("#standings tbody .name").all_text_contents())) == 500
    assert page.locator("#head-to-head tbody tr").count() == 60
    assert "Only the first 60 bots" in page.inner_text("#head-to-head .note")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_game_is_cut_to_the_moves_around_its_fault(tmp_path, page):
    (tmp_path / "bot.py").write_text(LATE_CRASHER)
    flags = "--deals 1 --option target=1000000 --option max_rounds=600 --jobs 1 --out run"
    cardhall("match", "sipa", "python3 bot.py", "house:random", *flags.split(), cwd=tmp_path)
    page.goto((tmp_path / "run" / "report.html").as_uri())
    page.click("text=See the table")
    page.locator(".near[data-acting] .who", has_text="python3 bot.py").wait_for()
    assert page.inner_text("#link") in ("Move 4000 of 6000", "Move 4001 of 6000")
    assert "This long game is shown from move 212" in page.inner_text("#remarks")
