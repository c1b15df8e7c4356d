"""Steps that the tests of the playing page share."""

import json
from urllib.parse import urljoin

from tests.pages.records import played
from tests.tables.clients import TOKEN

DESKTOP = {"width": 1000, "height": 640}
PHONE, SIDEWAYS = {"width": 375, "height": 667}, {"width": 667, "height": 375}
# Plays by the keys H and Enter until the game's `turn` is one of `stops`, and gives what the hints said.
# It runs in the page, because a round trip for each key would take most of the tests' time.
FOLLOW_HINTS = """async (stops) => {
  const [stage, advice] = ["stage", "advice"].map((id) => document.getElementById(id));
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const until = (isMet) => new Promise((resolve) => {
    const observer = new MutationObserver(() => isMet() && resolve(observer.disconnect()));
    isMet() ? resolve() : observer.observe(stage, { attributes: true, subtree: true });
  });
  const said = [];
  for (;;) {
    await until(() => stage.dataset.turn !== "theirs");
    const { step, turn } = stage.dataset;
    if (stops.includes(turn)) return said;
    press("Shift");
    if (turn === "scoring") {
      press("n");
      continue;
    }
    press("h");
    await until(() => advice.dataset.kind === "hint");
    said.push([advice.dataset.code, advice.textContent]);
    press("Enter");
    document.activeElement.click();
    await until(() => stage.dataset.step !== step && advice.dataset.kind !== "hint");
  }
}"""


# After `take`, seat 0 can knock with QS: its 10 deadwood against 30.
KNOCK = {"hands": ["AC 2C 3C 4D 5D 6D 7H 8H 9H QS", "2S 3S 4S 5S 6S 7S 8S TC JD KH"], "rest": "TS"}


def deep_pile(turns):
    """A game of Rummy 500 in which seat 0 can dig for 9S, under a discard from each of these turns."""
    stock = [rank + suit for suit in "HS" for rank in "A2345678TJQK"][:turns]
    moves = [(turn % 2, move) for turn, card in enumerate(stock) for move in ("draw", f"discard {card}")]
    return {"hands": ["9C 9D"], "rest": " ".join(["9S", *stock]), "moves": moves}


def follow_hints(page, *stops, wait=True):
    return page.evaluate(
        FOLLOW_HINTS if wait else f"(stops) => void ({FOLLOW_HINTS})(stops)", [*stops, "over"]
    )


def step_aside(page, address):
    """Leaves the page for another of the same server, from which its storage can be reached."""
    if page.url != (aside := urljoin(address, "/healthz")):
        page.goto(aside)


def remember(page, address, **settings):
    """Gives the browser these settings, and the token, and has the other seats play with no pause."""
    step_aside(page, address)
    stored = json.dumps({"format_version": 1, "pace": 0, **settings})
    page.evaluate("(stored) => localStorage['cardhall.settings'] = stored", stored)
    page.evaluate("(token) => sessionStorage['cardhall.token'] = token", TOKEN)


def choose_game(page, address, game, players=2, settings=None, **options):
    """Opens the lobby with its form filled in."""
    games = {game: {"players": players, "options": options}}
    remember(page, address, game=game, games=games, **settings or {})
    page.goto(f"{address}#new")


def opening(game, players, moves):
    """The first moves of the game that `sit_down` deals, for its `moves`."""
    record, _ = played(game, players, seed="3", max_rounds=1)
    return [(each.seat, each.move) for each in record.moves[:moves]]


def sit_down(page, address, game, players=2, hands=(), rest="", rounds=1, moves=(), **options):
    """A game in the browser, after `moves`. It gets a seed, so that every run has the same cards."""

    def fix_the_deal(route):
        deals = [{"hands": [{"cards": hand.split()} for hand in hands], "rest": rest.split()}] * rounds
        request = {**route.request.post_data_json, "seed": "3", "deals": deals}
        answer = route.fetch(post_data=request).json()
        if moves:
            made = [{"seat": seat, "move": move} for seat, move in moves]
            request = {"state": answer["position"]["state"], "moves": made}
            answer = page.request.post(f"{address}cardhall.v1.EngineService/ApplyMoves", data=request).json()
        route.fulfill(json=answer)

    choose_game(page, address, game, players, **options)
    page.route("**/StartGame", fix_the_deal, times=1)
    page.press("#deal", "Enter")
    at_turn(page, "yours")


def at_turn(page, turn, step=None):
    page.wait_for_selector(
        f"#stage[data-turn={turn}]" + ("" if step is None else f"[data-step='{step}']"), state="attached"
    )


def press(page, *keys):
    """Presses cards and buttons one by one, as a player would who is not tapping twice."""
    for key in keys:
        page.press(f'[data-key="{key}"]', "Shift+Enter")


def cards(page, path=".own-hand"):
    return page.locator(f"{path} [data-card]").evaluate_all("all => all.map((card) => card.dataset.card)")
