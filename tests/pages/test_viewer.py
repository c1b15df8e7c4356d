import pytest
from msgspec.structs import replace

from cardhall import Log, explain, view
from cardhall.engine.record import Fault, Result
from cardhall_bots.luck.judging import luck_of
from cardhall_tournament.config.record_file import replay
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.replay import text
from cardhall_tournament.report.replay.viewer import MAX_GAMES, replay_page
from tests.pages.records import HOSTILE, TABLES, played

# Presses → to the end, and notes what is drawn at each stop.
WALK = """() => {
  const cards = (node, path) => [...node.querySelectorAll(`${path} [data-card]`)].map((c) => c.dataset.card);
  const felt = document.getElementById("felt"), seen = [];
  document.body.hidden = true; // Laying out each stop would double the cost.
  for (;;) {
    const seats = [...felt.querySelectorAll(".seat, .score-row")];
    seats.sort((a, b) => a.dataset.seat - b.dataset.seat);
    seen.push({
      move: Number(document.getElementById("link").textContent.split(" ")[1]),
      scoring: felt.querySelector(".showdown") !== null,
      hands: seats.map((seat) => cards(seat, "")),
      backs: seats.map((seat) => seat.querySelectorAll(".back").length),
      totals: seats.map((seat) => Number(seat.querySelector(".total").textContent)),
      points: seats.map((seat) => seat.querySelector(".points")?.textContent),
      melds: cards(felt, ".melds"),
      told: cards(document, "#happened"),
      listed: cards(document, "#story"),
    });
    if (document.getElementById("move-on").ariaDisabled === "true") break;
    felt.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  document.body.hidden = false;
  return seen;
}"""


def at_move(page, move):
    page.locator("#link", has_text=f"Move {move} of").wait_for()


def cards(page, path):
    return page.locator(f"{path} [data-card]").evaluate_all("all => all.map((card) => card.dataset.card)")


@pytest.mark.parametrize("game", TABLES)
def test_every_move_is_drawn_as_the_engine_has_it(show, game):
    record, states = played(game, max_rounds=2)
    page = show(replay_page([record]))
    at_move(page, 0)
    stops = page.evaluate(WALK)
    assert len(stops) == len(states) + 1
    assert sum(stop["scoring"] for stop in stops) == 2
    for stop in stops:
        state = states[stop["move"]]
        assert stop["totals"] == list(state.scores)
        if stop["scoring"]:
            for seat, shown in enumerate(state.last_round.seats):
                assert int(stop["points"][seat].replace("\N{MINUS SIGN}", "-")) == shown.points
                melded = [card for meld in shown.melds for card in meld.cards]
                assert sorted(stop["hands"][seat]) == sorted({*shown.cards, *melded})
        else:
            for seat, hand in enumerate(stop["hands"]):
                assert set(hand) == set(view(state, seat).hand)
            assert stop["melds"] == [
                card for meld in getattr(state.table, "melds", ()) for card in meld.cards
            ]
    first = [seat for seat, place in enumerate(states[-1].outcome.places) if place == 1]
    assert page.locator(".game-over .who").all_inner_texts() == [f"Seat {seat}" for seat in first]


def seen_so_far(record, seat, moves):
    replay(replace(record, moves=record.moves[:moves]), log := Log())
    return {card for event in log.seen_by(seat) for card in (event.card, *event.cards)}


@pytest.mark.parametrize("game", ["gin-rummy", "syncd"])
def test_a_seat_sees_only_what_it_saw(show, game):
    record, states = played(game, max_rounds=1)
    page = show(replay_page([record]), "#game=1&seat=1")
    at_move(page, 0)
    for stop in page.evaluate(WALK)[:-1]:
        state = states[stop["move"]]
        mine = view(state, 1)
        known = set(mine.gin_rummy.known[0].cards) if mine.gin_rummy else set()
        assert set(stop["hands"][1]) == set(mine.hand)
        assert set(stop["hands"][0]) == known
        assert stop["backs"][0] == mine.hand_sizes[0] - len(known)
        assert set(stop["told"]) & set(view(state, 0).hand) <= known
        # The list of moves has only the cards of this round that the seat has seen so far.
        assert set(stop["listed"]) <= seen_so_far(record, 1, stop["move"])


def test_gin_shows_melds_layoffs_and_deadwood_apart(show):
    record, states = played("gin-rummy")
    state = next(s for s in states if s.last_round and any(seat.layoffs for seat in s.last_round.seats))
    page = show(replay_page([record]), f"#game=1&move={state.step}")
    at_move(page, state.step)
    defender = 1 - state.last_round.ended_by
    shown, row = state.last_round.seats[defender], f'.score-row[data-seat="{defender}"]'
    assert cards(page, f'{row} [data-group="Laid off"]') == [layoff.card for layoff in shown.layoffs]
    assert cards(page, f'{row} [data-group="Meld"]') == [card for meld in shown.melds for card in meld.cards]
    assert f"deadwood {shown.details[0].value}" in page.inner_text(row)


def test_keys_links_and_the_other_seating(show):
    first, states = played("sipa", bots=["ann", "bob"])
    other_deal, _ = played("sipa", seed="8", bots=["ann", "bob"])
    second, _ = played("sipa", bots=["bob", "ann"], level="random")
    page = show(replay_page([first, other_deal, second]))
    at_move(page, 0)
    page.keyboard.press("Shift+ArrowRight")
    at_move(page, 10)
    assert page.is_visible(".showdown")
    for key in ["Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "s", "s"]:
        page.keyboard.press(key)
    at_move(page, 11)
    page.wait_for_url("**/*#game=1&move=11&seat=1")
    page.reload()
    at_move(page, 11)
    assert set(cards(page, ".near")) == set(view(states[11], 1).hand)

    page.click("#seating")
    page.wait_for_url("**/*#game=3&round=2&seat=0")
    assert page.inner_text(".near .who") == "bob"
    assert set(cards(page, ".near")) == set(view(states[10], 0).hand)
    page.select_option("#seat", "")
    page.click("#story a >> nth=3")
    at_move(page, 13)
    page.keyboard.press("End")
    assert page.is_visible(".game-over")
    page.keyboard.press("Home")
    page.keyboard.press("p")
    page.wait_for_url("**/*#game=3&move=*")

    page.select_option("#game", index=1)
    page.wait_for_url("**/*#game=2&round=1*")
    assert page.is_hidden("#seating")


def test_unfinished_games_and_dead_links(show):
    record, _ = played("rummy", max_rounds=1)
    html = replay_page([replace(record, moves=()), replace(record, moves=record.moves[:3])])
    page = show(html, "#game=2&move=3")
    at_move(page, 3)
    assert page.inner_text(".near .who") == "Seat 0"
    assert page.is_hidden("#lost")
    for link, lacked in [("#game=2&move=4", "move"), ("#game=2&seat=7", "seat"), ("#game=9&seat=7", "game")]:
        page = show(html, link)
        page.locator("#lost", has_text=lacked).wait_for()
        assert page.is_visible("#felt") == (lacked != "game")
        page.select_option("#game", index=1)
        page.wait_for_selector("#lost", state="hidden")
        assert page.is_visible("#felt")


def test_the_bot_that_is_followed_stays_when_the_game_changes(show):
    tables = ["ann", "bob"], ["bob", "cho"], ["cho", "ann"], ["dee", "bob"]
    page = show(
        replay_page([played("sipa", bots=bots, max_rounds=1)[0] for bots in tables]), "#game=1&seat=1"
    )
    at_move(page, 0)
    for game, link in (2, "&seat=0"), (3, ""), (4, "&seat=1"):
        page.select_option("#game", index=game - 1)
        page.wait_for_url(f"**/*#game={game}&round=1{link}")
    assert page.inner_text(".near .who") == "bob"


def test_a_forfeit_decides_the_game_and_the_later_moves_are_the_houses(show):
    record, states = played("sipa", target=3)
    ahead = states[-1].outcome.places.index(1)
    fault = next(index for index, move in enumerate(record.moves) if index > 3 and move.seat == ahead)
    result = Result(states[-1].scores, states[-1].outcome.places[::-1], (Fault(ahead, "crash", fault, ""),))
    record = replace(record, bots=("crasher", "other")[:: 1 - 2 * ahead], result=result)
    page = show(replay_page([record]), "#game=1")
    at_move(page, 0)
    movers = page.locator("#story a").evaluate_all(
        "all => all.map((line) => line.querySelector('.line:not(.forfeit) .who').textContent)"
    )
    assert movers[1:] == [
        "other" if move.seat != ahead else "crasher" if index < fault else "house for crasher"
        for index, move in enumerate(record.moves[:10])
    ]
    page.keyboard.press("End")
    assert page.inner_text(".game-over").startswith("other won by forfeit")
    assert page.locator(".verdict .why").count() == 0
    names = page.locator(":is(#story, .score-row) .who")
    assert names.evaluate_all("all => all.every((name) => name.scrollWidth <= name.clientWidth)")
    assert "other\u2069 won by forfeit" in page.text_content("#game option")

    printed = text.game_text(record, replay(record, log := Log()), log)
    assert f"house for seat {ahead}:" in printed
    assert "places {} {}".format(*result.places) in printed


@pytest.mark.parametrize("game", ["sipa", "syncd"])
def test_tricks_and_scores_are_explained(show, game):
    record, states = played(game, max_rounds=2)
    step = next(state.step for state in states if state.last_round)
    page = show(replay_page([record]), f"#game=1&move={step - 1}")
    at_move(page, step - 1)
    assert page.is_visible(f".why[data-code='{explain(states[step - 1]).tricks[-1].code}']")
    page.keyboard.press("ArrowRight")
    assert page.is_visible(f".showdown .why[data-code='{explain(states[step]).rounds[0].ending.code}']")
    assert page.locator(".score-row .reckoning :is(.why, .equation)").count() >= record.players


def test_hostile_names_stay_text_and_fit_a_phone(show):
    record, states = played("rummy", players=6, bots=[*HOSTILE[:5], "W" * 500], max_rounds=1)
    fault = Fault(1, "<b>crash", 2, "secret")
    page = show(replay_page([replace(record, result=Result(states[-1].scores, (1,) * 6, (fault,)))]))
    page.set_viewport_size({"width": 360, "height": 740})
    at_move(page, 0)
    assert page.locator("#seat option").all_text_contents()[1:6] == HOSTILE[:5]
    assert HOSTILE[1] in page.text_content("#remarks") and "<b>crash" in page.text_content("#remarks")
    for key in ["ArrowRight", "End"]:
        page.keyboard.press(key)
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_button_that_saves_a_position_looks_like_the_others(show):
    page = show(replay_page([played("sipa", max_rounds=1)[0]]))
    border = "(button) => getComputedStyle(button).border"
    assert page.eval_on_selector("#save", border) == page.eval_on_selector("#steps button:not(#run)", border)


def test_too_many_games_are_refused():
    record, _ = played("sipa", max_rounds=1)
    with pytest.raises(Refusal, match="5,000"):
        replay_page([record] * (MAX_GAMES + 1))


def test_luck_is_shown_by_round_leads_to_its_moves_and_waits_for_the_end_for_one_seat(show):
    record, _ = played("gin-rummy", max_rounds=2)
    page = show(replay_page([replace(record, luck=(luck := luck_of(record)))]))
    page.click("#luck summary")
    assert page.locator("#luck tbody tr").count() == 2
    total = page.inner_text("#luck tfoot td").replace("\u2212", "-").rstrip("%")
    assert float(total) == pytest.approx(100 * luck[0], abs=1)
    stroke = page.locator("#luck li a", has_text="at move").first
    move = int(stroke.inner_text().split()[-1])
    stroke.click()
    at_move(page, move)
    assert record.moves[move - 1].move == "draw"
    page.select_option("#seat", "0")
    page.locator("#luck").wait_for(state="hidden")
