// The player's own hand: its order, its melds and deadwood, and how it is laid out to fit.

const isRummy = (view) => "stock_size" in gamePart(view);

// The player selects and moves one card at a time, so each twin needs an id: 7H, then 7H'.
const nameOf = (id) => id.slice(0, 2);
const idsOf = (cards) => cards.map(nameOf).map((name, at, all) => name + "'".repeat(all.slice(0, at).filter((each) => each === name).length));
const heldIds = () => idsOf(game.saved.shown.view.hand);

/** The engine's arrangement of the hand on the screen, if it has come. */
function arrangement() {
  const hand = heldIds();
  const cards = game.arrangement
    ? idsOf([...game.arrangement.melds.flatMap((meld) => meld.cards), ...game.arrangement.loose])
    : [];
  return cards.length === hand.length && cards.every((card) => hand.includes(card)) ? game.arrangement : null;
}

function fetchArrangement() {
  const { view } = game.saved.shown;
  const wanted = view.gin_rummy || (isRummy(view) && game.saved.hand.by === "melds");
  if (!wanted || !view.hand.length || game.arranging === view.hand.join()) return;
  game.arranging = view.hand.join();
  attempt(async () => {
    const answer = await game.seat.arrange(view).catch((error) => {
      if (error.reason !== "INVALID_HAND") throw error; // A hand that is too large stays sorted by suit.
    });
    if (game.arranging !== view.hand.join()) return;
    game.arrangement = answer;
    withMotion(draw);
  });
}

/** The hand as it is held: its melds, if it is arranged, and its other cards. */
function heldGroups() {
  const { shown, hand } = game.saved;
  const ids = heldIds();
  const held = (card) => ids.includes(card);
  const except = (cards) => ids.filter((card) => !cards.includes(card));
  if (hand.by === "own") return { melds: [], loose: [...hand.order.filter(held), ...except(hand.order)] };
  const melds = hand.by === "melds" ? (game.arrangement?.melds ?? []).map((meld) => meld.cards) : [];
  const melded = idsOf(melds.flat());
  const whole = melds.map((meld) => melded.splice(0, meld.length)).filter((meld) => meld.every(held));
  return { melds: whole, loose: arranged(except(whole.flat()), shown.view, hand.by === "rank") };
}

function heldOrder() {
  const { melds, loose } = heldGroups();
  return [...melds.flat(), ...loose];
}

function holdBy(by) {
  game.saved.hand.by = by;
  remember({ handBy: by });
  save();
  withMotion(draw);
}

function moveCard(card, index) {
  const order = heldOrder().filter((each) => each !== card);
  order.splice(Math.max(index, 0), 0, card);
  game.saved.hand = { by: "own", order };
  save();
  withMotion(draw);
}

// In widths of a card, as play.css has them.
const [CARD_STEP, MELD_GAP, CARD_HEIGHT, ROW_STEP] = [0.6, 0.55, 1.4, 1.1];

/** Cuts the cards into even rows, moving each cut to the start of its meld. */
function inRows(cards, melds, count) {
  const cuts = Array.from({ length: count + 1 }, (_, row) => {
    const at = Math.ceil((cards.length * row) / count);
    const meld = melds.find((each) => each.length <= 5 && each.includes(cards[at]));
    return meld ? cards.indexOf(meld[0]) : at;
  });
  return cuts
    .slice(1)
    .map((cut, row) => cards.slice(cuts[row], cut))
    .filter((row) => row.length);
}

/** The rows, and the card's width in pixels, that show the whole hand best. */
function handLayout(cards, melds, starts) {
  const { clientWidth: width, clientHeight: height } = byId("board");
  const largest = Math.min(100, width * 0.175, height * 0.14);
  const length = (row) =>
    1 + CARD_STEP * (row.length - 1) + MELD_GAP * row.slice(1).filter((card) => starts.includes(card)).length;
  const layouts = [1, 2, 3, 4].map((count) => {
    const rows = inRows(cards, melds, count);
    const byHeight = (height * 0.32) / (CARD_HEIGHT + ROW_STEP * (count - 1));
    return { rows, size: Math.min(largest, byHeight, (width - 36) / Math.max(1, ...rows.map(length))) };
  });
  // One more row must be worth its room.
  return layouts.reduce((best, layout) => (layout.size > best.size * 1.22 ? layout : best));
}

function ownHand(scene) {
  const { melds, loose } = heldGroups();
  const starts = [...melds, loose].map((group) => group[0]);
  const { rows, size } = handLayout(heldOrder(), melds, starts);
  const card = (id, at) =>
    sceneCard(inHand(scene, scene.near), nameOf(id), {
      ...scene.control?.("hand", id),
      "data-id": id,
      "data-apart": at > 0 && starts.includes(id),
      "data-melded": melds.some((meld) => meld.includes(id)),
      "data-chosen": scene.view.held_move === `play ${id}`,
    });
  const hand = el(
    "div.hand.own-hand",
    { role: "group", "aria-label": "Your hand", "data-row": true },
    rows.map((row) => fan(row.map(card))),
  );
  hand.style.setProperty("--w", `${Math.floor(size)}px`);
  return hand;
}

/** Gin's deadwood: as the hand is, or as it will be without the selected card. */
function deadwood() {
  const best = arrangement();
  const after = mayDiscard() && best?.discards.find(({ card }) => card === game.selected[0]);
  const value = after ? after.deadwood : best?.deadwood;
  return el(
    "span.fact",
    { id: "deadwood", "data-value": value },
    term("Deadwood"),
    " ",
    el("b", null, after && "→ ", value ?? "…"),
  );
}

function handTools({ view }) {
  if (!isRummy(view)) return [];
  const { by } = game.saved.hand;
  const tool = (label, onclick, more) =>
    el("button.tool", { "data-key": label.toLowerCase(), "data-letter": label[0], onclick, ...more }, label);
  return [
    view.gin_rummy && deadwood(),
    tool("Arrange", () => holdBy(by === "melds" ? "suit" : "melds"), { "aria-pressed": String(by === "melds") }),
    tool("Sort", () => holdBy(by === "suit" ? "rank" : "suit"), {
      title: by === "suit" ? "Sort by rank" : "Sort by suit",
    }),
  ];
}
