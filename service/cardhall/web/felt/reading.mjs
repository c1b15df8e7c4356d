// Reading the engine's cards, views and events. A joker is "XX", and on the table "XX=7H".

/** @import { Event, View } from "../base/wire" */

export const CARD_IN_TEXT = /\b((?:XX=)?[A2-9TJQK][CDHS]|XX)\b/;

/**
 * @param {unknown} value
 * @returns {value is string}
 */
export const isCard = (value) => typeof value === "string" && CARD_IN_TEXT.exec(value)?.[0] === value;

/** @type {(card: string) => boolean} */
export const isJoker = (card) => card.startsWith("XX");

/** @param {View} view */
export const rummyPart = (view) => view.gin_rummy ?? view.rummy ?? view.rummy_500;

/**
 * A hand as a player would hold it: colours alternate, and the trick games keep the ace on top.
 * @type {(cards: string[], view: View, byRank?: boolean) => string[]}
 */
export function sorted(cards, view, byRank) {
  const ranks = rummyPart(view) ? "A23456789TJQK" : "23456789TJQKA";
  /** @param {string} card */
  function place(card) {
    if (isJoker(card)) return 52;
    const [rank, suit] = [ranks.indexOf(card[0]), "CDSH".indexOf(card[1])];
    return byRank ? rank * 4 + suit : suit * 13 + rank;
  }
  return [...cards].sort((a, b) => place(a) - place(b));
}

/**
 * A move's events up to the end of its round, and those of the deal that follows, if one does.
 * @type {(events: Event[]) => [Event[], Event[]]}
 */
export function splitAtDeal(events) {
  const deal = events.findIndex((event) => event.kind === "deal");
  return deal < 0 ? [events, []] : [events.slice(0, deal), events.slice(deal)];
}

/** @type {(events: Event[]) => boolean} */
export const endsRound = (events) => events.some((event) => event.kind === "round-end");
