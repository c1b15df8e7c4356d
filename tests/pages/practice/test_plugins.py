"""Games from plug-ins, in both services, at the table and in the viewer."""

import json

import pytest

from tests.pages.access import check_access
from tests.pages.practice.playing import PHONE, cards, press, remember
from tests.plugins.installing import with_hearts
from tests.server.server import Server
from tests.support import cardhall_process, need_module, wait_for


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return with_hearts(tmp_path_factory)


@pytest.fixture(scope="module")
def server(env, tmp_path_factory):
    need_module("connectrpc")
    with Server(
        "--http", "127.0.0.1:0", "--tables", tmp_path_factory.mktemp("hall") / "t.db", env=env
    ) as server:
        yield server


def reason(server, call, request):
    return server.post(call, request)[1]["cardhall-reason"]


def test_the_engine_carries_a_plugin_as_plain_json(server):
    assert len(server.logged("a plug-in is left out")) == 6
    options = {"target": 50, "max_rounds": 200, "plugin": {"passing": False}}
    position = server.post("StartGame", {"game": "hearts", "options": options, "seed": "s"})[2]["position"]
    state, [seat] = position["state"], position["acting_seats"]
    seen = position["observations"][seat]
    assert (state["plugin"]["version"], state["options"]) == (1, options)
    assert state["plugin"]["data"]["hands"][seat] == seen["view"]["hand"]
    assert seen["view"]["plugin"]["data"]["trick"] == [{"card": "2C", "seat": (seat - 1) % 4}]

    hint = server.post("SuggestMove", {"observation": seen, "bot": "expert"})[2]
    assert hint["why"]["code"] == "bot-choice"
    moves = [{"seat": seat, "move": hint["move"]}]
    assert server.post("ApplyMoves", {"state": state, "moves": moves})[2]["position"]["state"]["step"] == 1

    data, deep = state["plugin"]["data"], json.loads("[" * 90 + "]" * 90)
    changes = [{"hands": [[]] * 4}, {"hands": 7}, {"pass_to": 0.5}, {"plays": [{"seat": 9, "card": "2C"}]}]
    parts = [{"version": 1, "data": data | change} for change in [*changes, {"plays": deep}]]
    for part in *parts, {"version": 2, "data": data}, {"version": 1}:
        assert reason(server, "Observe", {"state": state | {"plugin": part}}) == "INVALID_STATE", part
    for game in "sipa", "spades":
        assert reason(server, "Observe", {"state": state | {"game": game}}) == "INVALID_STATE"
    for own in {"passing": 1}, {"passing": [1]}, {"jokers": 2}:
        assert (
            reason(server, "StartGame", {"game": "hearts", "options": {"plugin": own}}) == "INVALID_OPTIONS"
        )


def deal(page, server, name):
    remember(page, address := f"http://{server.addresses['http']}/")
    page.goto(f"{address}#new")
    page.get_by_role("radio", name=name).check()
    page.click("#deal")
    page.wait_for_selector('#stage[data-turn="yours"]')


def play_hint(page):
    step = page.wait_for_selector('#stage[data-turn="yours"]').get_attribute("data-step")
    page.keyboard.press("h")
    page.wait_for_selector("#actions [data-move][data-hinted]:focus")
    page.keyboard.press("Enter")
    page.wait_for_selector(f'#stage[data-turn="yours"]:not([data-step="{step}"])')


def test_hearts_gives_its_reasons_and_its_words_and_is_kept_while_it_is_missing(page, server, hall):
    page.set_viewport_size(PHONE)
    deal(page, server, "Hearts")
    # Notes each trick's winner, which is on the table only until the next card.
    page.evaluate("""() => new MutationObserver(() => window.won ||= felt.querySelector(".why-line .who"))
        .observe(felt, { childList: true })""")
    while not (page.evaluate("Boolean(window.won)") and page.locator("[data-idle]").count()):
        play_hint(page)
    barred = page.get_attribute("[data-idle]", "data-card")
    press(page, f"hand-{barred}")
    refusal = page.wait_for_selector("#advice[data-kind=refusal]").get_attribute("data-code")
    assert refusal in ("must-follow-suit", "hearts-not-broken") and cards(page, "#advice") == [barred]
    lines = page.locator("#story li").all_text_contents()
    assert {"passed", "received", "played", "won"} <= {word for line in lines for word in line.split()}
    assert not any(":" in line for line in lines)
    check_access(page)
    page.click("#open-rules")
    assert "shot the moon" in page.text_content("#rules-text")

    stored = page.evaluate("({ ...localStorage })")
    remember(page, hall)
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    page.goto(hall)
    page.wait_for_selector("#deal")
    assert "hearts" in page.inner_text("#trouble") and page.locator("#unfinished li").count() == 1


@pytest.mark.nightly
def test_a_game_with_no_piles_is_drawn_from_its_view(page, server):
    deal(page, server, "<b>Bare</b>")
    assert page.text_content("#title") == "<b>Bare</b>"
    card = page.locator(".own-hand .card").first
    name = card.get_attribute("data-card")
    card.press("Enter")
    page.press(f'#actions [data-move="play {name}"]', "Enter")
    page.wait_for_selector(f'.datum [data-card="{name}"]')
    assert page.locator(".datum", has_text="Bars").locator(".who").count() == 2
    page.wait_for_selector(".line:has-text('You played')", state="attached")


@pytest.mark.nightly
def test_a_tables_record_replays_in_the_viewer(page, server, env, tmp_path):
    def table(call, **request):
        body, headers = json.dumps(request).encode(), {"content-type": "application/json"}
        return json.loads(server.fetch(f"/cardhall.v1.TableService/{call}", body, headers)[2])

    options = {"max_rounds": 1, "plugin": {"passing": False}}
    made = table(
        "CreateTable", game="hearts", options=options, seats=[{"name": "Ann"}, *[{"bot": "simple"}] * 3]
    )
    key = table("JoinTable", invitation=made["invitations"][0])["key"]

    def is_over():
        seen = table("GetTable", key=key)["observation"]
        if seen["legal"]:
            table("Move", key=key, step=seen["view"]["step"], move=seen["legal"][0])
        return "outcome" in seen["view"]

    wait_for(is_over)
    record = table("GetRecord", key=key)["record"]
    changed = record | {"result": record["result"] | {"scores": [1, 2, 3, 4]}}
    done = cardhall_process("replay", "-", "--html", stdin=json.dumps([record, changed]), env=env, code=1)
    assert "record 2" in done.stderr and "record 1" not in done.stderr
    (tmp_path / "game.html").write_text(done.stdout, encoding="utf-8")
    page.goto((tmp_path / "game.html").as_uri())
    page.wait_for_selector('[data-pile] [data-card="2C"]')
    page.keyboard.press("End")
    assert page.wait_for_selector(".game-over") and page.locator('.why[data-code="round-score"]').count() == 4
    assert " won the trick" in page.text_content("#story") and not page.locator(".other-result").count()
    page.select_option("#game", "1")
    page.wait_for_selector(".other-result")
