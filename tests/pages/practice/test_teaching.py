"""What the page explains: the rules, hands, scores, tricks and hints."""

import re
import subprocess
import sys

import pytest

from tests.pages.access import check_access
from tests.pages.practice.playing import (
    KNOCK,
    at_turn,
    cards,
    choose_game,
    deep_pile,
    follow_hints,
    opening,
    press,
    sit_down,
)
from tests.pages.records import TABLES
from tests.support import ROOT, nightly


def texts(page, path):
    return [text.replace("\N{MINUS SIGN}", "-") for text in page.locator(path).all_text_contents()]


def codes(page, path):
    return page.locator(f"{path} .why").evaluate_all("all => all.map((each) => each.dataset.code)")


def test_a_newcomer_finds_the_aim_the_terms_and_the_manuals_rules(page, address):
    choose_game(page, address, "gin-rummy", big_gin_bonus=47)
    page.wait_for_selector("#deal")
    for game in TABLES:
        page.check(f"#games [value={game}]")
        assert page.inner_text("#aim").count(".") == 2
        page.press("#learn", "Enter")
        assert page.locator("#rules dt").count() >= 7
        manual = (ROOT / "docs/games" / f"{game}.md").read_text().split("\n## Rules\n")[1].split("\n## ")[0]
        plain_lines = re.findall(r"^[A-Z][\w ,.]{30,}", manual, re.MULTILINE)
        assert plain_lines[0] in page.text_content("#rules details")
        assert all(value.isdigit() for value in texts(page, "#rules var"))
        page.keyboard.press("Escape")

    page.check("#games [value=gin-rummy]")
    page.click("#deal")
    page.click("#deadwood .term")
    assert page.inner_text("#rules [aria-current] dt") == "Deadwood"
    assert "47" in texts(page, "#rules var") and "big gin bonus (47)" in texts(page, "#rules code")
    check_access(page)


# Other tests play Gin Rummy and SIPA to the end, and a round of Sync'd.
@pytest.mark.parametrize(
    ("game", "players", "deal"),
    [
        nightly("rummy", 3, {"hands": ["4H 5H 6H 7H 9C 9D KS"], "rest": "9S"}),
        ("rummy-500", 3, {"hands": ["4H 5H 6H 7H 9C 9D KS"], "rest": "9S"}),
        nightly("syncd", 4, {"moves": opening("syncd", 4, 32)}),
    ],
)
def test_a_game_is_played_to_its_end_by_hints_that_say_why(page, address, game, players, deal):
    sit_down(page, address, game, players, **deal, max_rounds=1)
    for code, words in follow_hints(page):
        move, reason = words.split(". ", 1)
        assert move and reason != code and not re.search("undefined|null|false", words)
    assert not re.search("undefined|null|false", page.inner_text("#felt"))
    totals = [int(text) for text in texts(page, ".total")]
    assert len(totals) == players
    leaders = {name for name, total in zip(texts(page, ".scorer .who"), totals) if total == max(totals)}
    assert set(texts(page, ".game-over .who")) == leaders
    assert texts(page, ".equation")
    for equation in texts(page, ".equation"):
        assert eval(equation.replace("=", "==").replace("\N{MULTIPLICATION SIGN}", "*"))
    press(page, "again")
    page.wait_for_selector(".own-hand")


def test_a_hand_of_gin_is_arranged_counted_and_moved_by_hand(page, address):
    sit_down(page, address, "gin-rummy", hands=["2C 9C 9D KD 4H 5H 6H 9S JS QS"], rest="KS")
    page.wait_for_selector("#deadwood[data-value='32']")
    press(page, "arrange", "take")
    page.wait_for_selector("#deadwood[data-value='12']")
    assert " ".join(cards(page)) == "4H 5H 6H 9C 9D 9S JS QS KS 2C KD"
    assert page.locator(".own-hand [data-melded]").count() == 9
    press(page, "hand-KD")
    assert page.get_attribute("#deadwood", "data-value") == "2"

    corner = {"x": 8, "y": 30}
    page.drag_and_drop(
        ".own-hand [data-card='2C']",
        ".own-hand [data-card='9C']",
        source_position=corner,
        target_position=corner,
    )
    page.press(".own-hand [data-card='KD']", "Shift+ArrowLeft")
    assert page.locator(".own-hand [aria-pressed=true]").count() == 1
    page.reload()
    at_turn(page, "yours", 1)
    assert " ".join(cards(page)) == "4H 5H 6H 2C 9C 9D 9S JS QS KD KS"


def test_a_round_and_a_game_show_their_working_and_stay_on_the_sheet(page, address):
    sit_down(page, address, "gin-rummy", **KNOCK, rounds=2, target=21)
    press(page, "take", "hand-QS", "knock")
    at_turn(page, "scoring")
    assert texts(page, "[data-code=knock] .who") == ["You"]
    assert texts(page, ".equation") == ["30 - 10 = 20"]
    assert codes(page, "#felt")[-1] == "below-target"

    press(page, "next")
    at_turn(page, "yours")
    follow_hints(page)
    check_access(page)
    winner = page.locator(".score-row", has=page.locator("[data-code=game-bonus]"))
    assert {"round-points", "game-bonus", "line-bonus"} <= set(codes(winner, ".final"))
    assert texts(winner, ".final .equation")[0].endswith(f"= {texts(winner, '.total')[0]}")
    press(page, "scores")
    rounds = int(re.search(r"\d+", page.inner_text(".showdown h2"))[0])
    assert rounds > 1 and texts(page, "#sheet tbody th")[:rounds] == [str(each + 1) for each in range(rounds)]
    for seat in 0, 1:
        column = texts(page, f"#sheet tbody td:nth-child({seat + 2})")
        assert sum(int(each) for each in column if each[1:]) == int(texts(page, "#sheet tfoot td")[seat])


@pytest.mark.nightly
def test_a_void_round_says_why(page, address):
    sit_down(page, address, "gin-rummy", **KNOCK, max_turns=1)
    press(page, "take", "hand-QS", "discard")
    at_turn(page, "scoring")
    assert codes(page, "#felt") == ["max-turns", "void-round", "void-round", "below-target"]


def test_sipa_shows_whose_card_is_whose_and_why_four_tricks_score_nothing(page, address):
    sit_down(page, address, "sipa", hands=["KC QC JC TC 7H", "9C 8C 7C 7D KH"])
    replies = ["9C", "8C", "7C", "7D", "KH"]
    page.route("**/SuggestMove", lambda route: route.fulfill(json={"move": f"play {replies.pop(0)}"}))
    press(page, "hand-KC")
    at_turn(page, "yours", 2)
    page.reload()
    at_turn(page, "yours", 2)
    assert cards(page, ".tricks tr:has(.who[data-seat='1'])") == ["9C"]
    assert cards(page, ".tricks tr:has(.who[data-seat='0']) [data-won]") == ["KC"]
    assert codes(page, ".middle") == ["highest-of-suit"]
    for trick, card in enumerate(["QC", "JC", "TC", "7H"], 1):
        at_turn(page, "yours", 2 * trick)
        press(page, f"hand-{card}")
    at_turn(page, "scoring")
    assert cards(page, ".trick [data-won]") == ["KH"]
    assert codes(page, ".score-row[data-seat='1']") == ["last-trick", "combo-breaker"]
    assert "4" in page.inner_text(".score-row[data-seat='0'] [data-code=lost-last-trick]")


def test_syncd_names_each_card_of_a_trick_and_marks_the_winner(page, address):
    sit_down(page, address, "syncd", 3)
    press(page, "bid-2", "bid")
    at_turn(page, "yours", 3)
    press(page, "hint", "play")
    at_turn(page, "yours", 6)
    assert texts(page, ".trick .caption") == ["Center", "You", "Bot A", "Bot B"]
    assert len(cards(page, ".trick")) == 4
    assert cards(page, ".trick [data-won]") == cards(page, ".last-trick .why") != []
    assert texts(page, ".trick [data-won] .caption")[0] in page.inner_text(".last-trick .why")


def test_a_hint_is_selected_a_refusal_goes_and_a_dug_card_is_named(page, address):
    sit_down(page, address, "rummy-500", **deep_pile(2))
    press(page, "buried-9S")
    at_turn(page, "yours", 5)
    assert cards(page, "#advice") == ["9S"] and page.locator("[data-card='9S'][data-due]").count() == 1

    press(page, "discard")
    page.wait_for_selector("#advice[data-kind=refusal][data-code=must-play-dug-card]")
    press(page, "hand-9C")
    assert page.get_attribute("#advice", "data-kind") == "prompt"

    press(page, "hand-AH", "hint")
    page.wait_for_selector("#advice[data-kind=hint]")
    selected = page.locator(".own-hand [aria-pressed=true]").evaluate_all(
        "all => all.map((c) => c.dataset.card)"
    )
    assert "9S" in selected and set(selected) == set(cards(page, "#advice"))
    page.keyboard.press("Enter")
    page.wait_for_selector(".meld [data-card='9S']")


@pytest.mark.nightly  # `make lint` checks its own imports.
def test_the_page_is_made_without_grpc():
    code = "import sys, cardhall.web.practice as practice; practice.page(); assert 'grpc' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
