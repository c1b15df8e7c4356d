// Events and results as sentences. A kind that has no sentence is shown by its own name.

/** @import { Child } from "../base/types" */
/** @import { Event } from "../base/wire" */
/** @import { Sentences } from "./types" */
/** @typedef {(event: Event & {card: string}, by: Child, isPlugin: boolean) => Child} Sentence */

import { el, joined } from "../base/dom.mjs";
import { capital, counted, spaced } from "../base/text.mjs";
import { mention, mentions, SUITS } from "./cards.mjs";

/** @type {(names: string[], seat: number) => HTMLElement} */
export const who = (names, seat) => el("bdi.who", { "data-seat": seat, title: names[seat] }, names[seat]);

/** @type {(names: string[], seats: number[], between?: string) => Child} */
export function allOf(names, seats, between = " and ") {
  const players = seats.map((seat) => who(names, seat));
  return joined(players, between);
}

const REASONS = new Map([
  ["big-gin", "Big Gin"],
  ["void", "Void round"],
  ["out", "Gone out"],
  ["pass", "The stock ran out"],
  ["max-turns", "Out of turns"],
  ["sublime", "Sublime combo"],
  ["nice", "Nice combo"],
  ["good", "Good combo"],
]);

/**
 * The name of the way in which a round ended.
 * @type {(reason: string, isPlugin?: boolean) => string}
 */
export const reasonName = (reason, isPlugin) => (!isPlugin && REASONS.get(reason)) || capital(spaced(reason || "over"));

/**
 * The engine's own events, which mean the same in every game.
 * @type {Record<string, Sentence>}
 */
const SHARED_SENTENCES = {
  deal: (event, by) => [by, ` dealt round ${event.number}`],
  hand: () => null,
  moved: (_, by) => [by, " chose"],
  "round-end": ({ result }, _, isPlugin) =>
    result && `Round ${result.round} ended: ${reasonName(result.reason, isPlugin)}`,
  "game-end": () => "The game is over",
  // The playing page adds these, from what a table says of its seats.
  "table:timeout": ({ number = 1 }, by) => [
    by,
    ` ran out of time, so a house bot made ${number > 1 ? counted(number, "move") : "the move"}`,
  ],
  "table:resigned": (_, by) => [by, " resigned"],
  "table:forfeited": (_, by) => [by, " ran out of time, and forfeited"],
  "table:reinvited": (_, by) => ["The host made a new link for the seat of ", by],
};

/**
 * With those of the built-in games.
 * @type {Record<string, Sentence>}
 */
const SENTENCES = {
  ...SHARED_SENTENCES,
  upcard: (event) => ["The upcard is ", mention(event.card)],
  trumps: (event) => [mention(event.card), ` makes ${SUITS[event.card[1]].name} trumps`],
  draw: (event, by) => [by, " drew ", event.card ? mention(event.card) : "from the stock"],
  take: (event, by) => [by, " took ", mention(event.card)],
  dig: (event, by) => [by, " dug for ", mention(event.card), `, taking ${event.cards.length} cards`],
  pass: (event, by) => [by, " passed", event.card && [" ", mention(event.card)]],
  discard: (event, by) => [by, " discarded ", mention(event.card)],
  knock: (event, by) => [by, " knocked with ", mention(event.card)],
  "big-gin": (_, by) => [by, " called Big Gin"],
  meld: (event, by) => [by, " melded ", mentions(event.cards)],
  layoff: (event, by) => [by, " laid off ", mention(event.card)],
  reshuffle: () => "The pile was shuffled into a new stock",
  bid: (event, by) => [by, ` bid ${event.number}`],
  lead: (event) => ["The Center led ", mention(event.card)],
  play: (event, by) => [by, " played ", mention(event.card)],
  trick: (_, by) => [by || "The Center", " won the trick"],
};

/** @type {Sentence} */
const plainSentence = ({ kind, card, cards, number }, by) => [
  by,
  by ? `: ${spaced(kind)} ` : `${capital(spaced(kind || "event"))} `,
  mentions(card ? [card, ...cards] : cards),
  number != null && ` ${number}`,
];

/**
 * For a plug-in that has no sentence of its own for these kinds. docs/guides/add-a-game.md lists them.
 * @type {Sentences}
 */
const USUAL_SENTENCES = {
  bid: "{seat} bid {number}",
  discard: "{seat} discarded {cards}",
  draw: "{seat} drew {cards}",
  meld: "{seat} melded {cards}",
  play: "{seat} played {cards}",
  take: "{seat} took {cards}",
  trick: "{seat} won the trick",
  upcard: "The upcard is {cards}",
};

/** @type {(own: Sentences) => Sentence} */
const pluginSentence = (own) => (event, by) => {
  const known = { ...USUAL_SENTENCES, ...own };
  const text = Object.hasOwn(known, event.kind) && known[event.kind];
  const cards = event.card ? [event.card, ...event.cards] : event.cards;
  /** @type {Record<string, Child>} */
  const blanks = { seat: by, cards: cards.length ? mentions(cards) : "a card", number: event.number };
  const words = text ? text.split(/\{(seat|cards|number)\}/).map((part, at) => (at % 2 ? blanks[part] : part)) : [null];
  return words.some((each) => each == null || each === false) ? plainSentence(event, by, true) : words;
};

/**
 * A line for each event that is worth one. Only a plug-in has `own` sentences, even if they are none.
 * @type {(events: Event[], names: string[], own?: Sentences) => HTMLElement[]}
 */
export function sentences(events, names, own) {
  const [known, otherwise] = own ? [SHARED_SENTENCES, pluginSentence(own)] : [SENTENCES, plainSentence];
  return events.flatMap((event) => {
    const by = event.seat != null && who(names, event.seat);
    const sentence = Object.hasOwn(known, event.kind) ? known[event.kind] : otherwise;
    const words = sentence({ ...event, card: event.card ?? "" }, by, Boolean(own));
    return words ? [el("span.line", null, words)] : [];
  });
}
