// Draws a game from a plug-in, which this page has never heard of: its piles, or else all of its view.

/** @import { Child } from "../base/types" */
/** @import { JsonValue, Pile, View } from "../base/wire" */
/** @import { Scene } from "./types" */

import { el, joined } from "../base/dom.mjs";
import { capital, counted, spaced } from "../base/text.mjs";
import { back, freshFace, gap, spot, withCards } from "./cards.mjs";
import { isCard } from "./reading.mjs";
import { allOf, who } from "./words.mjs";

/** @type {(scene: Scene, pile: Pile) => HTMLElement} */
function describedPile(scene, { name, cards, face_down: hidden, seat }) {
  const caption = [seat != null && who(scene.names, seat), name, hidden > 0 && hidden].filter(Boolean);
  const shown = cards.filter(isCard).map((card) => freshFace(scene.events, card, { "data-seat": seat }));
  if (hidden > 0) shown.unshift(back({ role: "img", "aria-label": `${counted(hidden, "card")} face down` }));
  return spot(joined(caption, " · "), shown.length ? shown : gap(), { "data-pile": name });
}

/** @type {(value: JsonValue) => JsonValue[]} */
const asList = (value) => (Array.isArray(value) ? value : [value]);

/** @type {(values: JsonValue[], names: string[]) => Child} */
function listInWords(values, names) {
  const isBySeat =
    values.length === names.length && values.every((each) => ["number", "boolean"].includes(typeof each));
  const items = values.map((item, seat) => {
    const words = inWords(item, names);
    if (isBySeat) return [who(names, seat), " ", words];
    return item && typeof item === "object" ? ["(", words, ")"] : words;
  });
  return items.length ? joined(items, ", ") : "none";
}

/**
 * Any JSON as words, with its cards drawn and its seats named. `field` is the name that it stands under.
 * @type {(value: JsonValue, names: string[], field?: string) => Child}
 */
function inWords(value, names, field = "") {
  const seats = /(^|_)seats?$/.test(field) ? asList(value) : [];
  if (seats.length && seats.every((seat) => typeof seat === "number" && seat in names)) {
    return allOf(names, seats.map(Number), ", ");
  }
  if (Array.isArray(value)) return listInWords(value, names);
  if (value && typeof value === "object") {
    const fields = Object.entries(value).map(([name, item]) => [
      name !== "seat" && `${spaced(name)} `,
      inWords(item, names, name),
    ]);
    return joined(fields, "; ");
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return withCards(String(value ?? "") || "none");
}

/** @type {(scene: Scene, part: NonNullable<View["plugin"]>) => Child} */
export function pluginMiddle(scene, { data = {}, piles }) {
  const drawn = piles.map((pile) => describedPile(scene, pile));
  if (drawn.length) return el("div.row", null, drawn);
  const facts = [];
  for (const [field, value] of Object.entries(data)) {
    const [name, cards] = [capital(spaced(field)), asList(value)];
    if (cards.length && cards.every(isCard)) drawn.push(describedPile(scene, { name, cards, face_down: 0 }));
    else facts.push(el("p.datum", null, el("span.caption", null, name), " ", inWords(value, scene.names, field)));
  }
  return [el("div.row", null, drawn), el("div.data", null, facts)];
}
