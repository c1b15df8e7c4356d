// The engine's explanations as sentences. A code that is new here is shown by its own name.

/** @import { Child } from "../base/types" */
/** @import { Reason, Term, TrickExplanation, Working } from "../base/wire" */
/** @import { Wordings } from "./types" */

import { el } from "../base/dom.mjs";
import { counted, spaced, withMinus } from "../base/text.mjs";
import { mention } from "./cards.mjs";
import { who } from "./words.mjs";

/** @param {number} place */
const ordinal = (place) => ["first", "second", "third", "fourth", "fifth"][place - 1] ?? place;

/** @type {Wordings} */
export const ENDINGS = {
  "round-over": (_, { by }) => (by ? [by, " ended the round."] : "The round was played out."),
  knock: ({ deadwood, defender_deadwood }, { by }) => [
    by,
    ` knocked with ${deadwood} deadwood, against ${defender_deadwood}.`,
  ],
  undercut: ({ deadwood, defender_deadwood }, { by }) => [
    by,
    ` knocked with ${deadwood} deadwood, but the other hand had only ${defender_deadwood}: an undercut.`,
  ],
  gin: (_, { by }) => [by, " knocked with no deadwood, which is gin."],
  "big-gin": (_, { by }) => [by, " had all eleven cards in melds."],
  out: (_, { by }) => [by, " went out."],
  "going-rummy": (_, { by }) => [by, " went out in a single turn."],
  pass: (_, { by }) => [by, " passed when the stock was empty."],
  "stock-low": ({ stock_size }) => `Nobody knocked before the stock was down to ${counted(stock_size, "card")}.`,
  "stock-spent": ({ reshuffles }) =>
    `Nobody went out before the stock ran out, after ${counted(reshuffles, "reshuffle")}.`,
  "max-turns": ({ max_turns }) => `The round reached its limit of ${counted(max_turns, "turn")}.`,
  "stock-or-turns": () => "The stock or the turns ran out.",
  "last-trick": (_, { by }) => [by, " won the last trick, and with it the round."],
  "closest-bid": ({ miss }, { by }) => [
    by,
    miss ? ` came closest to the bid, and missed by ${miss}.` : " made the bid exactly.",
  ],
  "tied-bids": ({ miss }) =>
    miss ? `Several players came closest, and missed by ${miss}.` : "Several players made their bids exactly.",
};

/** @type {Wordings} */
export const TERMS = {
  "round-score": ({ value: _, ...details }) => [
    "for the round",
    Object.entries(details).map(([name, value]) => ` · ${spaced(name)} ${value}`),
  ],
  deadwood: ({ laid_off }, { whose }) => [
    whose,
    " deadwood",
    laid_off > 0 && `, with ${counted(laid_off, "card")} laid off`,
  ],
  "gin-bonus": () => "bonus for gin",
  "big-gin-bonus": () => "bonus for Big Gin",
  "undercut-bonus": () => "bonus for the undercut",
  "spades-double": () => "as the first upcard was a spade",
  hand: (_, { whose }) => ["still in ", whose, " hand"],
  "going-rummy": () => "for going rummy",
  melded: () => "on the table",
  "last-trick": () => "for the last trick",
  sevens: ({ sevens, each }) => `for finishing on sevens: ${sevens} at ${each} each`,
  sublime: ({ bars }) => `Sublime, for ${bars} bars`,
  nice: ({ bars }) => `Nice, for ${bars} bars`,
  good: ({ bars }) => `Good, for ${bars} bars`,
  "combo-breaker": () => "Combo breaker, for losing every trick before it",
  players: () => "for the number of players",
  place: ({ value, miss }) => `for ${ordinal(value)} place, with a miss of ${miss}`,
  "lost-round": () => "Only the round's winner scores.",
  "void-round": () => "Nobody scores.",
  "lost-last-trick": ({ tricks }) =>
    tricks ? `Won ${counted(tricks, "trick")}, but only the last one scores.` : "Won no trick.",
  "round-points": () => "from the rounds",
  "shutout-bonus": () => "shutout bonus, for winning every round",
  "game-bonus": () => "game bonus, for reaching the target",
  "line-bonus": ({ rounds, each }) => `line bonus: ${counted(rounds, "round")} won, at ${each} each`,
};

/**
 * Why the game goes on, or why it is over.
 * @type {Wordings}
 */
export const STANDINGS = {
  "below-limit": ({ target }) => `Nobody has lost ${target} yet, so the game goes on.`,
  "tied-at-limit": () => "The lead is shared, so the game goes on until somebody is ahead alone.",
  limit: ({ target }, { by }) => ["The limit of ", target, " lost points is reached, and ", by, " lost the fewest."],
  "below-target": ({ target }) => `Nobody has ${target} yet, so the game goes on.`,
  "tied-at-target": ({ score }) => `The lead is shared at ${score}, so the game goes on until somebody is ahead alone.`,
  target: ({ score, target }, { by }) => [by, ` reached ${score}, in a game to ${target}.`],
  "target-before-bonuses": ({ target }, { by }) => [
    by,
    ` reached ${target} first, which wins whatever the bonuses add.`,
  ],
  "max-rounds": ({ max_rounds }) => `The game was limited to ${counted(max_rounds, "round")}.`,
};

/** @type {Record<string, string>} */
export const TRICK_REASONS = {
  "highest-of-suit": "the highest card of the suit that was led",
  "only-of-suit": "the only card of the suit that was led",
  "only-trump": "the only trump",
  "highest-trump": "the highest trump",
};

/** @type {(wordings: Wordings, reason: Reason | Term, names: string[]) => Child} */
export function worded(wordings, reason, names) {
  const { code, seat, cards, details } = reason;
  if (!Object.hasOwn(wordings, code)) return code;
  const figures = Object.fromEntries(details.map((detail) => [detail.name, detail.value]));
  if ("value" in reason) figures.value = reason.value;
  const by = seat != null && who(names, seat);
  const whose = seat != null && (names[seat] === "You" ? "your" : [by, "’s"]);
  return wordings[code](figures, { by, whose, cards });
}

/** @type {(wordings: Wordings, reason: Reason, names: string[]) => HTMLElement} */
export const why = (wordings, reason, names) =>
  el("p.why", { "data-code": reason.code }, worded(wordings, reason, names));

/** @type {(trick: TrickExplanation, names: string[]) => HTMLElement} */
export function whyTrick({ code, card, winner }, names) {
  const by = winner == null ? "The Center" : who(names, winner);
  return el("p.why", { "data-code": code }, by, " won with ", mention(card), `, ${TRICK_REASONS[code] ?? code}.`);
}

/** @type {Record<string, string>} */
const OPERATORS = { "+": "+", "-": "−", "*": "×" };

/**
 * Such as "30 − 10 = 20". The terms apply in turn, so a sum that is multiplied gets brackets.
 * @type {(score: Working) => string}
 */
export function sumOf({ terms, points }) {
  const sum = terms.reduce((text, { operator, value }, at) => {
    if (at === 0) return `${operator === "-" ? "−" : ""}${value}`;
    return `${operator === "*" && at > 1 ? `(${text})` : text} ${OPERATORS[operator]} ${value}`;
  }, "");
  return `${sum} = ${withMinus(points)}`;
}

/** @param {Working} score */
export const equation = (score) => el("b.equation", null, sumOf(score));

/**
 * A score's sum, and what each of its figures is for.
 * @type {(score: Working, names: string[]) => HTMLElement}
 */
export function working(score, names) {
  const isNothing = score.terms.length === 1 && !score.points && score.terms[0].code !== "round-points";
  const lines = score.terms.map((term, at) => {
    const operator = (at > 0 || term.operator !== "+") && `${OPERATORS[term.operator]} `;
    const figure = !isNothing && el("b", null, operator, term.value);
    return el("p.why", { "data-code": term.code }, figure, el("span", null, worded(TERMS, term, names)));
  });
  return el("div.working", null, score.terms.length > 1 && equation(score), lines);
}
