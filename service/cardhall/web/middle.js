// The middle of the table, and what each game shows beside a seat's name.

/** The part of a view that is named for its game. */
const gamePart = (view) => view.plugin ?? view[view.game.replace("-", "_")];

function faceDown(caption, size, attributes) {
  const top = back({ "aria-label": `${caption}, ${counted(size, "card")}`, role: "img", ...attributes });
  top.classList.add(size ? "pile" : "empty");
  return spot(`${caption} · ${size}`, top);
}

const gap = (attributes) => el(attributes?.onclick ? "button.card.empty" : "span.card.empty", attributes);

function discardPile(scene, spread) {
  const { discards } = gamePart(scene.view);
  const shown = spread ? discards : discards.slice(-1);
  const cards = shown.map((card, at) => {
    const twin = shown.slice(at).filter((each) => each === card).length;
    const place = at === shown.length - 1 ? "pile" : "buried";
    const onTop = arrivals(scene, ({ kind }) => place === "pile" && ["upcard", "discard", "knock"].includes(kind));
    return sceneCard(onTop, card, scene.control?.(place, twin > 1 ? `${card} ${twin}` : card));
  });
  const empty = gap({ "aria-label": "Empty discard pile", ...scene.control?.("pile") });
  return spot(`Discards · ${discards.length}`, cards.length ? cards : empty, { "data-place": "discards" });
}

function tableMeld(scene, meld, number) {
  const onMeld = arrivals(scene, (event) => event.number === number);
  const cards = meld.cards.map((card, at) => sceneCard(onMeld, card, { "data-seat": meld.owners[at] }));
  const control = scene.control?.("meld", number);
  const label = control && `Lay off on ${meld.cards.map(cardName).join(", ")}`;
  return el(control ? "button.meld" : "div.meld", { "aria-label": label, ...control }, fan(cards));
}

function rummyMiddle(scene, spread) {
  const part = gamePart(scene.view);
  return [
    el(
      "div.row",
      null,
      faceDown("Stock", part.stock_size, scene.control?.("stock")),
      discardPile(scene, spread),
    ),
    part.melds && el("div.row.small.melds", null, part.melds.map((meld, at) => tableMeld(scene, meld, at))),
  ];
}

/** A finished trick. A play is a seat (none for the Center) and a card. */
function trickRow(scene, plays, winner) {
  const spots = plays.map(([seat, card]) =>
    spot(seat == null ? "Center" : who(scene.names, seat), face(card, { "data-seat": seat }), { "data-won": seat == winner }),
  );
  return el("div.row.trick", null, spots);
}

/** Why the round's latest trick, which has this number, was won. */
function whyLatest({ view, names, explanation }, number) {
  const trick = explanation?.tricks?.find((each) => each.round === view.round && each.number === number);
  return trick && whyTrick(trick, names);
}

/** The round as a grid: a row for each player, and a column for each trick. */
function sipaMiddle(scene) {
  const { view, names, near } = scene;
  const { tricks, lead } = view.sipa;
  const all = lead ? [...tricks, { lead, leader: 1 - view.acting_seats[0] }] : tricks;
  const numbers = Array.from({ length: tricks.length + Math.max(...view.hand_sizes) }, (_, at) => at + 1);
  const cell = (seat, trick) => {
    const card = trick && (trick.leader === seat ? trick.lead : trick.reply);
    const won = card && trick.winner === seat;
    const label = card && `${cardName(card)}${trick.leader === seat ? ", led" : ""}${won ? ", won" : ""}`;
    const attributes = { "data-won": won, "data-lost": trick?.winner === 1 - seat };
    return el("td", attributes, card ? face(card, { "data-seat": seat, "aria-label": label }) : gap());
  };
  const row = (seat) => el("tr", null, el("th", { scope: "row" }, who(names, seat)), numbers.map((number) => cell(seat, all[number - 1])));
  const heads = numbers.map((number) => el("th.caption", { scope: "col" }, number === numbers.length ? "Last" : number));
  return [
    el("table.tricks", null, el("tr", null, el("th.caption", { scope: "col" }, "Trick"), heads), row(1 - near), row(near)),
    el("div.why-line", null, whyLatest(scene, tricks.length)),
  ];
}

function syncdMiddle(scene) {
  const part = scene.view.syncd;
  const last = part.tricks.at(-1);
  return [
    el(
      "div.row",
      null,
      spot("Trumps", face(part.trump_card)),
      faceDown("Center", part.center_size),
      spot("Lead", part.lead ? sceneCard(scene, part.lead) : gap()),
    ),
    el(
      "div.last-trick.small",
      null,
      last && [trickRow(scene, [[null, last.lead], ...last.cards.entries()], last.winner), whyLatest(scene, part.tricks.length)],
    ),
  ];
}

function gauge(bars) {
  const cells = [0, 1, 2, 3, 4].map((bar) => el(bar < bars ? "i.lit" : "i"));
  return el("span.gauge", { role: "img", "aria-label": `Gauge: ${bars} of 5`, title: "Gauge" }, cells);
}

const DRAWINGS = {
  "gin-rummy": {
    middle: (scene) => rummyMiddle(scene, false),
    heading: (part) => `Knock limit ${part.knock_limit}${part.doubled ? " · Points doubled" : ""}`,
  },
  rummy: { middle: (scene) => rummyMiddle(scene, false) },
  "rummy-500": {
    middle: (scene) => rummyMiddle(scene, true),
    fact: (part, seat) => `melded ${part.melded[seat]}`,
  },
  sipa: { middle: sipaMiddle, fact: (part, seat) => gauge(part.bars[seat]) },
  syncd: {
    middle: syncdMiddle,
    fact: (part, seat) => part.bids.length > 0 && `bid ${part.bids[seat]} · won ${part.tricks_won[seat]}`,
  },
};
