// The middle of the table, and what each game shows beside a seat's name.

/** @import { Attributes, Child } from "../base/types" */
/** @import { Meld, View } from "../base/wire" */
/** @import { Drawing, Scene } from "./types" */

import { el } from "../base/dom.mjs";
import { counted } from "../base/text.mjs";
import { back, cardName, face, fan, freshFace, gap, spot } from "./cards.mjs";
import { whyTrick } from "./explanations.mjs";
import { pluginMiddle } from "./generic.mjs";
import { sentences, who } from "./words.mjs";

/** @type {(caption: string, size: number, attributes?: Attributes) => HTMLElement} */
function faceDown(caption, size, attributes) {
  const top = back({ "aria-label": `${caption}, ${counted(size, "card")}`, role: "img", ...attributes });
  top.classList.add(size ? "pile" : "empty");
  return spot(`${caption} · ${size}`, top);
}

/** @type {(scene: Scene, discards: string[], isSpread: boolean) => HTMLElement} */
function discardPile(scene, discards, isSpread) {
  const shown = isSpread ? discards : discards.slice(-1);
  const arrivals = scene.events.filter(({ kind }) => ["upcard", "discard", "knock"].includes(kind));
  const cards = shown.map((card, at) => {
    if (at === shown.length - 1) return freshFace(arrivals, card, scene.control?.("pile", card));
    const twin = shown.slice(at).filter((each) => each === card).length;
    return face(card, scene.control?.("buried", twin > 1 ? `${card} ${twin}` : card));
  });
  const empty = gap({ "aria-label": "Empty discard pile", ...scene.control?.("pile", "") });
  return spot(`Discards · ${discards.length}`, cards.length ? cards : empty, { "data-place": "discards" });
}

/** @type {(scene: Scene, meld: Meld, number: number) => HTMLElement} */
function tableMeld(scene, meld, number) {
  const arrivals = scene.events.filter((event) => event.number === number);
  const cards = meld.cards.map((card, at) => freshFace(arrivals, card, { "data-seat": meld.owners[at] }));
  const control = scene.control?.("meld", String(number));
  const label = control && `Lay off on ${meld.cards.map(cardName).join(", ")}`;
  return el(control ? "button.meld" : "div.meld", { "aria-label": label, ...control }, fan(cards));
}

/** @type {(scene: Scene, part: {stock_size: number, discards: string[], melds?: Meld[]}, isSpread?: boolean) => Child} */
function rummyMiddle(scene, part, isSpread = false) {
  const stock = faceDown("Stock", part.stock_size, scene.control?.("stock", ""));
  const melds = part.melds?.map((meld, at) => tableMeld(scene, meld, at));
  return [
    el("div.row", null, stock, discardPile(scene, part.discards, isSpread)),
    melds && el("div.row.small.melds", null, melds),
  ];
}

/**
 * A finished trick. The Center's card has no seat.
 * @type {(scene: Scene, plays: {seat?: number, card: string}[], winner?: number) => HTMLElement}
 */
export function trickRow(scene, plays, winner) {
  const spots = plays.map(({ seat, card }) =>
    spot(seat == null ? "Center" : who(scene.names, seat), face(card, { "data-seat": seat }), {
      "data-won": (seat ?? null) === (winner ?? null),
    }),
  );
  return el("div.row.trick", null, spots);
}

/**
 * Why the round's latest trick, which has this number, was won.
 * @type {(scene: Scene, number: number) => Child}
 */
function whyLatest({ view, names, explanation }, number) {
  const trick = explanation?.tricks?.find((each) => each.round === view.round && each.number === number);
  return trick && whyTrick(trick, names);
}

/** @type {(seat: number, trick?: {leader: number, lead: string, reply?: string, winner?: number}) => HTMLElement} */
function sipaCell(seat, trick) {
  const isLeader = trick?.leader === seat;
  const card = isLeader ? trick.lead : trick?.reply;
  if (!card) return el("td", null, gap());
  const won = trick?.winner === seat;
  const label = `${cardName(card)}${isLeader ? ", led" : ""}${won ? ", won" : ""}`;
  const attributes = { "data-won": won, "data-lost": trick?.winner === 1 - seat };
  return el("td", attributes, face(card, { "data-seat": seat, "aria-label": label }));
}

/**
 * The round as a grid: a row for each player, and a column for each trick.
 * @type {(scene: Scene, part: NonNullable<View["sipa"]>) => Child}
 */
function sipaMiddle(scene, { tricks, lead }) {
  const { view, names, near } = scene;
  const all = lead ? [...tricks, { lead, leader: 1 - view.acting_seats[0] }] : tricks;
  const numbers = Array.from({ length: tricks.length + Math.max(...view.hand_sizes) }, (_, at) => at + 1);
  const rows = [1 - near, near].map((seat) => {
    const cells = numbers.map((number) => sipaCell(seat, all[number - 1]));
    return el("tr", null, el("th", { scope: "row" }, who(names, seat)), cells);
  });
  const heads = ["Trick", ...numbers.slice(0, -1), "Last"].map((text) => el("th.caption", { scope: "col" }, text));
  return [
    el("table.tricks", null, el("tr", null, heads), rows),
    el("div.why-line", null, whyLatest(scene, tricks.length)),
  ];
}

/** @type {(scene: Scene, part: NonNullable<View["syncd"]>) => Child} */
function syncdMiddle(scene, part) {
  const last = part.tricks.at(-1);
  const plays = last ? [{ card: last.lead }, ...last.cards.map((card, seat) => ({ seat, card }))] : [];
  return [
    el(
      "div.row",
      null,
      spot("Trumps", face(part.trump_card)),
      faceDown("Center", part.center_size),
      spot("Lead", part.lead ? freshFace(scene.events, part.lead) : gap()),
    ),
    el(
      "div.last-trick.small",
      null,
      last && [trickRow(scene, plays, last.winner), whyLatest(scene, part.tricks.length)],
    ),
  ];
}

/** @param {number} bars */
function gauge(bars) {
  const cells = [0, 1, 2, 3, 4].map((bar) => el(bar < bars ? "i.lit" : "i"));
  return el("span.gauge", { role: "img", "aria-label": `Gauge: ${bars} of 5`, title: "Gauge" }, cells);
}

/** @type {(scene: Scene) => Drawing} */
export function drawingOf(scene) {
  const { gin_rummy: gin, rummy, rummy_500: rummy500, sipa, syncd, plugin } = scene.view;
  if (gin) {
    const heading = `Knock limit ${gin.knock_limit}${gin.doubled ? " · Points doubled" : ""}`;
    return { middle: rummyMiddle(scene, gin), heading };
  }
  if (rummy) return { middle: rummyMiddle(scene, rummy) };
  if (rummy500)
    return { middle: rummyMiddle(scene, rummy500, true), fact: (seat) => `melded ${rummy500.melded[seat]}` };
  if (sipa) return { middle: sipaMiddle(scene, sipa), fact: (seat) => gauge(sipa.bars[seat]) };
  if (syncd) {
    return {
      middle: syncdMiddle(scene, syncd),
      fact: (seat) => syncd.bids.length > 0 && `bid ${syncd.bids[seat]} · won ${syncd.tricks_won[seat]}`,
    };
  }
  const tricks = scene.events.filter((event) => event.kind === "trick");
  const won = el("p.why.why-line", null, sentences(tricks, scene.names, scene.sentences));
  return { middle: plugin && [pluginMiddle(scene, plugin), won] };
}
