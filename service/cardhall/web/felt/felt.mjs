// Draws a card table, for the player and for the viewer. It knows where things lie, and no rule of any game.

/** @import { Child } from "../base/types" */
/** @import { Event } from "../base/wire" */
/** @import { Drawing, Scene } from "./types" */

import { el, fill } from "../base/dom.mjs";
import { counted } from "../base/text.mjs";
import { back, freshFace, withCards } from "./cards.mjs";
import { drawingOf } from "./middle.mjs";
import { endsRound, rummyPart, sorted } from "./reading.mjs";
import { showdown } from "./showdown.mjs";
import { who } from "./words.mjs";

/**
 * Only the events that brought cards to this hand, so that a twin elsewhere is not marked.
 * @type {(scene: Scene, seat: number) => Event[]}
 */
export const arrivalsIn = (scene, seat) =>
  scene.events.filter((event) => event.seat === seat && !["meld", "layoff", "discard"].includes(event.kind));

/** @type {(scene: Scene, seat: number) => HTMLElement} */
function hand(scene, seat) {
  const { view } = scene;
  // Of a closed hand, the cards that everybody saw it pick up are shown.
  const seen = sorted(scene.hands[seat] ?? rummyPart(view)?.known[seat].cards ?? [], view);
  const arrivals = arrivalsIn(scene, seat);
  return el(
    "div.fan.hand",
    { role: "group", "aria-label": counted(view.hand_sizes[seat], "card") },
    Array.from({ length: view.hand_sizes[seat] - seen.length }, () => back()),
    seen.map((card) => freshFace(arrivals, card, { "data-chosen": scene.held[seat] === `play ${card}` })),
  );
}

/** @type {(scene: Scene, drawing: Drawing, seat: number) => HTMLElement} */
function seatAt(scene, drawing, seat) {
  const { view } = scene;
  const acting = view.acting_seats.includes(seat);
  const held = scene.held[seat];
  const waiting = view.syncd && !acting && (held ? withCards(held) : "ready");
  const facts = [scene.out?.[seat], drawing.fact?.(seat), waiting].filter(Boolean);
  const plate = el(
    "div.plate",
    { title: acting && "To move" },
    who(scene.names, seat),
    el("b.total", { title: "Score" }, view.scores[seat]),
    el("span.count", { title: "Cards in hand" }, view.hand_sizes[seat]),
  );
  const isNear = seat === scene.near;
  return el(
    isNear ? "div.seat.near" : "div.seat.small",
    { "data-seat": seat, "data-acting": acting },
    el(
      "div.plate-row",
      null,
      plate,
      view.dealer === seat && !view.syncd && el("span.fact.dealer", null, "dealer"),
      facts.map((fact) => el("span.fact", null, fact)),
      isNear && scene.tools,
    ),
    isNear && scene.ownHand ? scene.ownHand() : hand(scene, seat),
  );
}

/** @type {(scene: Scene) => Child} */
function inPlay(scene) {
  const { view, near, names } = scene;
  const drawing = drawingOf(scene);
  const heading = [`Round ${view.round}`, `Game to ${view.options.target}`, drawing.heading];
  // Play passes to the left, as at a real table.
  const others = names.slice(1).map((_, index) => seatAt(scene, drawing, (near + 1 + index) % names.length));
  return [
    el("p.caption.heading", null, heading.filter(Boolean).join(" · "), scene.clock && [" · ", scene.clock]),
    el("div.far", null, others),
    el("div.middle", null, drawing.middle),
    seatAt(scene, drawing, near),
  ];
}

/** @type {(felt: HTMLElement, scene: Scene) => void} */
export function drawTable(felt, scene) {
  felt.dataset.players = String(scene.names.length);
  const isEnd = endsRound(scene.events) || scene.events.some((event) => event.kind === "game-end");
  fill(felt, isEnd ? showdown(scene) : inPlay(scene));
}
