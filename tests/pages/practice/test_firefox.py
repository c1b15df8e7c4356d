"""The playing page in another browser."""

import json

import pytest

from tests.pages.practice.playing import FOLLOW_HINTS, TOKEN
from tests.pages.records import TABLES
from tests.support import need, need_module

pytestmark = pytest.mark.nightly


@pytest.fixture(scope="module")
def firefox():
    webdriver = need_module("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox")
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")  # Selenium must not fetch a browser or a driver.
        with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as firefox:
            firefox.implicitly_wait(60)
            firefox.set_script_timeout(110)
            yield firefox


@pytest.fixture
def find(firefox):
    return lambda path: firefox.find_element("css selector", path)


def test_a_game_of_gin_at_a_table(firefox, find, hall):
    firefox.get(hall)
    find("#sign-in[open] #token").send_keys(TOKEN)
    find("#sign-in .primary").click()
    find("#setup:not([hidden]) #target").clear()
    find("#target").send_keys("1")
    find("#deal").click()
    find(".own-hand")
    find("#open-company").click()
    find("#pace [value='0']").click()
    find("#company .head button").click()
    firefox.refresh()
    find(".own-hand")
    assert firefox.execute_script(f"return ({FOLLOW_HINTS})(['over'])")
    assert find(".game-over .who").text in ("You", "Bot")
    assert find(".final [data-code=game-bonus]").text


@pytest.mark.parametrize("game", [game for game in TABLES if game != "gin-rummy"])
def test_a_round_of_each_other_game_in_the_browser(firefox, find, address, game):
    games = {game: {"options": {"max_rounds": 1, "max_turns": 12}}}
    settings = json.dumps({"format_version": 1, "pace": 0, "game": game, "games": games})
    firefox.get(address)
    firefox.execute_script("localStorage['cardhall.settings'] = arguments[0]", settings)
    firefox.refresh()
    find("#setup:not([hidden]) #deal").click()
    find(".own-hand")
    assert firefox.execute_script(f"return ({FOLLOW_HINTS})(['over'])")
    assert find(".game-over .who").text
    find("#new-game").click()
    assert find("#finished li").is_displayed()
