"""A report and a contest in another browser."""

import pytest

from tests.contest.hosting import Hosted, archive
from tests.pages.runs import reported
from tests.runner.support import League
from tests.support import need, need_module, wait_for

pytestmark = pytest.mark.nightly


def test_a_report_and_a_contest(tmp_path, monkeypatch):
    need("bwrap")
    webdriver = need_module("selenium.webdriver")
    monkeypatch.setenv("SE_OFFLINE", "true")  # Selenium must not fetch a browser or a driver.
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox")
    options.add_argument("--headless")
    report = reported(League(tmp_path, {"a": "house:simple", "weak": "house:random"}))
    (tmp_path / "bot.zip").write_bytes(archive())
    with (
        Hosted(tmp_path / "cup", own='open = true\njoin_code = "sesame"') as contest,
        webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as firefox,
    ):
        firefox.implicitly_wait(60)

        def find(path):
            return firefox.find_element("css selector", path)

        def watch_a_game(name):
            find("#by-ending")
            find(".watch").click()
            seen = "return document.querySelector('#replays:not([hidden]) .near .who')?.textContent"
            wait_for(lambda: "&seat=" in firefox.current_url and name in (firefox.execute_script(seen) or ""))
            assert find(".near .card").is_displayed()

        firefox.get(report)
        find("#standings [href='#bot=weak']").click()
        watch_a_game("weak")

        firefox.get(contest.url)
        find("[name=name]").send_keys("fox")
        find("[name=code]").send_keys("sesame")
        find("[action=register] button").click()
        find("#link").click()
        find("#upload input").send_keys(str(tmp_path / "bot.zip"))
        find("#upload button").click()
        find("#opponents")
        contest.act("pause")
        firefox.get(f"{contest.url}/points")
        watch_a_game("fox")

        firefox.get(contest.organiser_link)
        find("[value=final]").click()
        firefox.switch_to.alert.accept()
        find("#phase a").click()
        find("#standings [href='#bot=fox']").click()
        watch_a_game("fox")
