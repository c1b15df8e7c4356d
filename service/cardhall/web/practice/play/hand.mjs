// Draws the player's own hand, and the tools beside it.

/** @import { Attributes, Child } from "../../base/types" */
/** @import { Scene } from "../../felt/types" */
/** @import { Game, HandOrder } from "../state/types" */
/** @import { Commands } from "./types" */

import { byId, el } from "../../base/dom.mjs";
import { capital } from "../../base/text.mjs";
import { fan, freshFace } from "../../felt/cards.mjs";
import { arrivalsIn } from "../../felt/felt.mjs";
import { rummyPart } from "../../felt/reading.mjs";
import { term } from "../dialogs/rules.mjs";
import { handLayout, heldCards, nameOf, presentArrangement } from "../state/hand.mjs";
import { hasDrawn } from "../state/moves.mjs";
import { LETTERS } from "./keyboard.mjs";

/** @type {(game: Game, scene: Scene) => HTMLElement} */
export function ownHand(game, scene) {
  const held = heldCards(game);
  const { rows, starts, size } = handLayout(held, byId("board").clientWidth, byId("board").clientHeight);
  const arrivals = arrivalsIn(scene, scene.near);
  /** @type {(id: string, at: number) => HTMLElement} */
  const card = (id, at) =>
    freshFace(arrivals, nameOf(id), {
      ...scene.control?.("hand", id),
      "data-id": id,
      "data-apart": at > 0 && starts.includes(id),
      "data-melded": held.melds.some((meld) => meld.includes(id)),
      "data-chosen": scene.view.held_move === `play ${id}`,
    });
  const fans = rows.map((row) => fan(row.map(card)));
  const hand = el("div.hand.own-hand", { role: "group", "aria-label": "Your hand", "data-row": true }, fans);
  hand.style.setProperty("--w", `${Math.floor(size)}px`);
  return hand;
}

/**
 * Gin's deadwood: as the hand is, or as it will be without the selected card.
 * @type {(game: Game) => HTMLElement}
 */
function deadwood(game) {
  const best = presentArrangement(game);
  const after = hasDrawn(game.saved) && best?.discards.find(({ card }) => card === game.choice.selected[0]);
  const value = after ? after.deadwood : best?.deadwood;
  const figure = el("b", null, after && "→ ", value ?? "…");
  return el("span.fact", { id: "deadwood", "data-value": value }, term(game.saved.shown.view, "Deadwood"), " ", figure);
}

/** @type {(game: Game, commands: Commands) => Child} */
export function handTools(game, commands) {
  const { shown, hand } = game.saved;
  if (!rummyPart(shown.view)) return null;
  /** @type {(key: string, order: HandOrder, more: Attributes) => HTMLElement} */
  function tool(key, order, more) {
    const attributes = { "data-key": key, "aria-keyshortcuts": LETTERS[key], onclick: () => commands.holdBy(order) };
    return el("button.tool", { ...attributes, ...more }, capital(key));
  }
  const other = hand.by === "suit" ? "rank" : "suit";
  return [
    shown.view.gin_rummy && deadwood(game),
    tool("arrange", hand.by === "melds" ? "suit" : "melds", { "aria-pressed": String(hand.by === "melds") }),
    tool("sort", other, { title: `Sort by ${other}` }),
  ];
}
