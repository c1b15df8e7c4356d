import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.pages.records import HOSTILE
from tests.runner.support import League
from tests.support import cardhall

CRASHER, SEED = HOSTILE[1], "the-secret-seed"
PUBLISHED = ("report.html", "summary.md", "junit.xml")
LOG = "</pre><script>alert(3)</script> ]]> private-words"
BOT = f"""
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act":
        sys.exit({LOG!r} + "\\x00\\x1b[31m\\uffff")
    if "id" in message:
        print(json.dumps({{"id": message["id"]}}), flush=True)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A finished league of hostile names, one of whom crashes with a hostile log."""
    folder = tmp_path_factory.mktemp("private-folder")
    (folder / "private-bot.py").write_text(BOT)
    lines = ['game = "sipa"', "deals = 2", f'seed = "{SEED}"', "options = { target = 2 }"]
    for name in HOSTILE:
        command = "python3 private-bot.py" if name == CRASHER else "house:simple"
        lines += ["[[bot]]", f"name = {json.dumps(name)}", f'run = "{command}"']
    (folder / "league.toml").write_text("\n".join(lines))
    cardhall("run", "league.toml", "--out", folder / "run", "--jobs", 1, cwd=folder)
    return folder / "run"


def standings(run):
    return json.loads((run / "standings.json").read_text())["standings"]


def published(run):
    cardhall("report", run, "--public")
    return {path.name: path.read_text() for path in map((run / "public").joinpath, PUBLISHED)}


def test_the_page_shows_the_standings_and_keeps_text_as_text(run, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((run / "report.html").as_uri())
    page.wait_for_selector(".near .card")
    bots = standings(run)
    assert page.locator("#standings tbody .name").all_text_contents() == [bot["name"] for bot in bots]
    assert page.locator("#head-to-head tbody th").all_text_contents() == [bot["name"] for bot in bots]
    assert page.locator("#head-to-head tbody tr:last-child td").all_text_contents() == ["0"] * 7 + [""]
    assert page.is_visible("#too-close")
    assert LOG in page.text_content("#faults .log")
    assert SEED in page.inner_text("#repeat")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert [url for url in requests if not url.startswith("blob:")] == [page.url]

    # The bars are drawn to one scale, but for those that run off its end.
    bars = zip(bots, page.locator("#standings .span").all(), strict=True)
    bots, boxes = zip(*((bot, bar.bounding_box()) for bot, bar in bars if not bot["open_end"]))
    assert len(boxes) > 2
    scale = boxes[0]["width"] / (bots[0]["rating_high"] - bots[0]["rating_low"])
    for bot, box in zip(bots, boxes):
        assert box["width"] == pytest.approx(scale * (bot["rating_high"] - bot["rating_low"]), abs=2)
        assert box["x"] - boxes[0]["x"] == pytest.approx(
            scale * (bot["rating_low"] - bots[0]["rating_low"]), abs=2
        )
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("format", "headings"),
    [("swiss", ["Match points", "Opponents' points"]), ("knockout", ["Reached", "Matches won"])],
)
def test_a_formats_own_columns_leave_room_for_the_ratings_on_a_phone(format, headings, page, tmp_path):
    bots = dict.fromkeys(("north", "east", "south", "west"), "house:simple")
    league = League(tmp_path, bots, format=format, deals=1, seed="1", options={"target": 1})
    printed = league.run("--jobs", 1).stdout
    page.goto((league.out / "report.html").as_uri())
    for heading in headings:
        assert heading.lower() in printed
        assert heading in (league.out / "summary.md").read_text()
        assert heading in page.inner_text("#standings thead")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.is_visible("#standings th.plot")
    assert page.locator("#standings .scroll").evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")


def test_a_fault_leads_to_its_table_and_its_command_works(run, page):
    page.goto((run / "report.html").as_uri())
    page.click("text=See the table")
    page.locator(".near[data-acting] .who", has_text=CRASHER).wait_for()
    assert page.is_hidden("#lost")
    hand = page.locator(".near .card").evaluate_all("all => all.map((card) => card.dataset.card)")
    _, *words = shlex.split(page.text_content("#faults .command"))
    last_sent = json.loads(cardhall(*words).stdout.splitlines()[-1])
    assert sorted(hand) == sorted(last_sent["view"]["hand"])


def test_the_summary_keeps_names_in_code_spans(run):
    tokens = MarkdownIt().enable("table").parse((run / "summary.md").read_text())
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert "html_block" not in {token.type for token in tokens}
    spans = [child.content for child in inline if child.type == "code_inline"]
    assert spans[: len(HOSTILE)] == [bot["name"] for bot in standings(run)]
    assert not re.search("[@<]", "".join(child.content for child in inline if child.type == "text"))


def test_junit_fails_only_the_bot_that_faulted(run):
    suite = ElementTree.parse(run / "junit.xml").find("testsuite")
    assert sorted(case.get("name") for case in suite) == sorted(HOSTILE)
    assert (suite.get("tests"), suite.get("failures")) == ("8", "1")
    [failed] = suite.findall("testcase[failure]")
    assert failed.get("name") == CRASHER
    assert LOG in failed.findtext("failure")


def test_a_public_report_has_cards_and_seeds_only_once_finished(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    finished = published(copy)
    with closing(sqlite3.connect(copy / "results.sqlite")) as db, db:
        assert db.execute("UPDATE meta SET value = 'false' WHERE key = 'finished'").rowcount
    unfinished = published(copy)
    for text in [*finished.values(), *unfinished.values()]:
        assert not re.search("private-(words|folder|bot)|league.toml|cardhall transcript", text)
    assert SEED in finished["report.html"]
    assert '"frames"' in finished["report.html"]
    assert not any(SEED in text or '"frames"' in text for text in unfinished.values())
    assert "not finished" in unfinished["summary.md"]


def test_a_gate_shows_its_verdict_and_publishes_no_command(run, tmp_path, show):
    bot = f"python3 {run.parent / 'private-bot.py'}"
    flags = ["--max-deals", 2, "--option", "target=1", "--jobs", 1, "--out", tmp_path / "gate"]
    cardhall("gate", "sipa", bot, "house:simple", *flags, code=3)
    files = published(tmp_path / "gate")
    assert not any("private-" in text for text in files.values())
    assert "**Undecided after 2 deals.**" in files["summary.md"]
    gate = ElementTree.fromstring(files["junit.xml"]).find(".//testcase[@name='gate']/failure")
    assert gate.get("message") == "Undecided after 2 deals."
    page = show(files["report.html"])
    assert page.inner_text("#verdict h2") == "Undecided after 2 deals."
    assert "Faults of bot 1: 4 crash" in page.inner_text("#verdict")
    assert page.locator("#seat option").nth(2).text_content() in ("bot 1", "house:simple")
