"""Jokers, twins and eight seats on the playing page."""

import re

import pytest

from tests.pages.practice.playing import PHONE, at_turn, cards, choose_game, press, sit_down


def test_twins_and_jokers_are_played_at_a_table_of_eight(page, address):
    page.set_viewport_size(PHONE)
    # Each seat throws what it draws, so that two 7H lie deep in the pile.
    thrown = ["7H", "2C", "2D", "3C", "3D", "4C", "4D", "KD"]
    moves = [(seat, move) for seat, card in enumerate(thrown) for move in ("draw", f"discard {card}")]
    deal = {"hands": ["5H 6H XX XX 9S 9S KC"], "rest": " ".join(["7H", *thrown]), "moves": moves}
    sit_down(page, address, "rummy-500", 8, packs=2, jokers=4, **deal)
    assert page.locator("#felt .seat").count() == 8

    def play(step, *keys):
        press(page, *keys)
        at_turn(page, "yours", step)

    play(17, "buried-7H 2")
    assert cards(page).count("7H") == 2
    # The dug card is selected already. With a joker, these two make a run in two ways.
    press(page, "hand-6H", "hand-XX'", "meld")
    page.wait_for_selector("#actions .choice")
    assert page.locator("#actions .choice").count() == 2
    play(18, "meld 6H,7H,XX=8H")
    play(19, "hand-XX", "meld-0", "layoff XX=9H 0")
    assert cards(page, ".melds") == ["6H", "7H", "XX=8H", "XX=9H"]

    press(page, "hand-9S'")
    assert page.locator(".own-hand [aria-pressed=true]").count() == 1
    press(page, "discard")
    page.wait_for_selector("""[data-id="9S'"]""", state="detached")
    assert cards(page).count("9S") == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_refusal_and_the_rules_name_the_house_rules_that_are_on(page, address):
    page.set_viewport_size(PHONE)
    deal = {"hands": ["4C 4S XX 9S 2D 7H KC"], "moves": [(0, "draw")]}
    sit_down(page, address, "rummy-500", 3, jokers=2, first_meld=30, **deal)
    press(page, "hand-4C", "hand-4S", "hand-XX", "meld")
    page.wait_for_selector("#advice[data-code=first-meld-too-low]:has-text('worth 30')")
    page.get_by_role("button", name="Rules", exact=True).click()
    shown = page.locator("#rules [data-option]").all()
    assert [each.get_attribute("data-option") for each in shown] == ["first_meld", "jokers"]


@pytest.mark.nightly
def test_three_kings_and_a_joker_go_down_at_once(page, address):
    sit_down(page, address, "rummy-500", hands=["KC KD KH XX 2C"], moves=[(0, "draw")], jokers=2)
    press(page, "hand-KC", "hand-KD", "hand-2C", "hand-XX", "meld")
    page.wait_for_selector("#advice[data-code=not-a-meld]")
    press(page, "hand-2C", "hand-KH")
    page.wait_for_selector("[data-key=meld].primary")
    page.keyboard.press("m")
    at_turn(page, "yours", 2)
    assert cards(page, ".melds") == ["KC", "KD", "KH", "XX=KS"]


def test_the_form_has_a_tables_limits_and_its_own_labels(page, hall):
    choose_game(page, hall, "rummy", jokers=4)
    page.click("#setup summary")
    rounds = page.get_by_label("Max rounds")
    rounds.fill("500")
    assert rounds.evaluate("(field) => field.validity.rangeOverflow && field.max") == "200"
    rounds.fill("200")
    page.press("#deal", "Enter")
    refusal = page.wait_for_selector("#trouble[data-code=INVALID_OPTIONS]").inner_text()
    labels = re.findall("“(.+?)”", refusal)
    assert len(labels) == 2 and set(labels) <= set(page.locator("#options b").all_inner_texts())
