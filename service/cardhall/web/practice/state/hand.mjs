// The player's own hand: its order, its melds, and the rows that show it best.

/** @import { Arrangement } from "../../base/wire" */
/** @import { Game } from "./types" */

import { sorted } from "../../felt/reading.mjs";

/** @param {string} id */
export const nameOf = (id) => id.slice(0, 2);

/**
 * The player selects and moves one card at a time, so each twin needs an id: 7H, then 7H'.
 * @param {string[]} cards
 */
export const idsOf = (cards) =>
  cards.map(nameOf).map((name, at, all) => name + "'".repeat(all.slice(0, at).filter((each) => each === name).length));

/**
 * The engine's arrangement, if it is of the hand on the screen.
 * @type {(game: Game) => Arrangement | undefined}
 */
export function presentArrangement({ saved, arrangement }) {
  const cards = arrangement && [...arrangement.melds.flatMap((meld) => meld.cards), ...arrangement.loose];
  return cards?.map(nameOf).sort().join() === [...saved.shown.view.hand].sort().join() ? arrangement : undefined;
}

/**
 * The hand as it is held: its melds, if it is arranged, and then all its cards in order.
 * @type {(game: Game) => {melds: string[][], order: string[]}}
 */
export function heldCards({ saved: { shown, hand }, arrangement }) {
  const ids = idsOf(shown.view.hand);
  /** @param {string[]} cards */
  const except = (cards) => ids.filter((card) => !cards.includes(card));
  if (hand.by === "own") {
    return { melds: [], order: [...hand.order.filter((card) => ids.includes(card)), ...except(hand.order)] };
  }
  const arranged = hand.by === "melds" ? (arrangement?.melds ?? []).map((meld) => meld.cards) : [];
  const melded = idsOf(arranged.flat());
  const melds = arranged
    .map((meld) => melded.splice(0, meld.length))
    .filter((meld) => meld.every((card) => ids.includes(card)));
  return { melds, order: [...melds.flat(), ...sorted(except(melds.flat()), shown.view, hand.by === "rank")] };
}

// In widths of a card, as play.css has them.
export const CARD_STEP = 0.6;
const [MELD_GAP, CARD_HEIGHT, ROW_STEP] = [0.55, 1.4, 1.1];

/**
 * Cuts the cards into even rows, moving each cut to the start of its meld.
 * @type {(cards: string[], melds: string[][], count: number) => string[][]}
 */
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

/**
 * The rows and the card's width that show the whole hand best, and the cards that stand apart from the one before.
 * @param {{melds: string[][], order: string[]}} held
 * @param {number} width Of the board, in pixels.
 * @param {number} height
 */
export function handLayout({ melds, order }, width, height) {
  const starts = [...melds.map((meld) => meld[0]), order[melds.flat().length]];
  const largest = Math.min(100, width * 0.175, height * 0.14);
  /** @param {string[]} row */
  const length = (row) =>
    1 + CARD_STEP * (row.length - 1) + MELD_GAP * row.slice(1).filter((card) => starts.includes(card)).length;
  const layouts = [1, 2, 3, 4].map((count) => {
    const rows = inRows(order, melds, count);
    const byHeight = (height * 0.32) / (CARD_HEIGHT + ROW_STEP * (count - 1));
    return { rows, starts, size: Math.min(largest, byHeight, (width - 36) / Math.max(1, ...rows.map(length))) };
  });
  // One more row must be worth its room.
  return layouts.reduce((best, layout) => (layout.size > best.size * 1.22 ? layout : best));
}
