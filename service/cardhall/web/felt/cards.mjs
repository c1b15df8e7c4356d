// Cards, face up and face down.

/** @import { Attributes, Child } from "../base/types" */
/** @import { Event } from "../base/wire" */

import { el, joined } from "../base/dom.mjs";
import { CARD_IN_TEXT, isJoker } from "./reading.mjs";

/**
 * U+FE0E keeps phones from drawing a suit as an emoji.
 * @type {Record<string, {sign: string, name: string}>}
 */
export const SUITS = {
  C: { sign: "♣\uFE0E", name: "clubs" },
  D: { sign: "♦\uFE0E", name: "diamonds" },
  S: { sign: "♠\uFE0E", name: "spades" },
  H: { sign: "♥\uFE0E", name: "hearts" },
};
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

/**
 * The rank and suit that are drawn on a card. A joker on the table has those of the card that it stands for.
 * @type {(card: string) => [string, string]}
 */
function signs(card) {
  if (card === "XX") return ["★", ""];
  const [rank, suit] = card.slice(-2);
  return [rank === "T" ? "10" : rank, SUITS[suit].sign];
}

/** @type {(card: string) => string} */
export function cardName(card) {
  if (isJoker(card)) return card === "XX" ? "joker" : `joker as ${cardName(card.slice(-2))}`;
  return `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]].name}`;
}

/**
 * A card on the table. With an `onclick` among its attributes it is a button, and so are `back` and `gap`.
 * @type {(card: string, attributes?: Attributes) => HTMLElement}
 */
export function face(card, attributes = {}) {
  const [rank, sign] = signs(card);
  return el(
    attributes.onclick ? "button.card" : "span.card",
    { role: !attributes.onclick && "img", "aria-label": cardName(card), "data-card": card, ...attributes },
    // The signs are a picture, which the label puts into words.
    el("span.index", { "data-sign": `${rank}\n${sign}` }),
    el("span.pip", { "data-sign": sign || rank }),
  );
}

/**
 * A card that is marked if one of these events moved it.
 * @type {(events: Event[], card: string, attributes?: Attributes) => HTMLElement}
 */
export function freshFace(events, card, attributes) {
  const isFresh = events.some((event) => event.kind !== "hand" && (event.card === card || event.cards.includes(card)));
  return face(card, { "data-fresh": isFresh, ...attributes });
}

/** @type {(attributes?: Attributes) => HTMLElement} */
export const back = (attributes) => el(attributes?.onclick ? "button.card.back" : "span.card.back", attributes);

/** @type {(attributes?: Attributes) => HTMLElement} */
export const gap = (attributes) => el(attributes?.onclick ? "button.card.empty" : "span.card.empty", attributes);

/**
 * A card in a sentence.
 * @type {(card: string) => HTMLElement}
 */
export function mention(card) {
  const text = card === "XX" ? "Joker" : (isJoker(card) ? "★" : "") + signs(card).join("");
  return el("span.mention", { role: "img", "aria-label": cardName(card), "data-card": card }, text);
}

/** @type {(cards: string[]) => Child[]} */
export const mentions = (cards) => joined(cards.map(mention), " ");

/**
 * The engine's text, such as a move or a refusal, with its cards drawn.
 * @type {(text: string) => (Node | string)[]}
 */
export const withCards = (text) => text.split(CARD_IN_TEXT).map((part, index) => (index % 2 ? mention(part) : part));

/** @type {(cards: Child) => HTMLElement} */
export const fan = (cards) => el("div.fan", null, cards);

/**
 * Cards with a caption below.
 * @type {(caption: Child, cards: Child, attributes?: Attributes) => HTMLElement}
 */
export const spot = (caption, cards, attributes) =>
  el("div.spot", attributes, fan(cards), el("span.caption", null, caption));
