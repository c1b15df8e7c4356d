"""One whole game in another browser."""

from tests.pages.practice.playing import FOLLOW_HINTS, TOKEN
from tests.support import need, need_module


def test_a_game_of_gin_at_a_table(hall, monkeypatch):
    webdriver = need_module("selenium.webdriver")
    monkeypatch.setenv("SE_OFFLINE", "true")  # Selenium must not fetch a browser or a driver.
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox")
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as firefox:
        firefox.implicitly_wait(60)
        firefox.set_script_timeout(110)

        def find(path):
            return firefox.find_element("css selector", path)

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
