// Reading the moves that the engine offers. Which moves there are is for the engine alone to say.

/** @import { Attempt } from "../../base/wire" */
/** @import { Begun, Choice, Game } from "./types" */

import { isCard } from "../../felt/reading.mjs";
import { idsOf, nameOf } from "./hand.mjs";
import { legalMoves } from "./saved.mjs";

/** @param {string} move */
export const wordsOf = (move) => move.split(/[ ,]/);

/** @param {string} move */
export const verbOf = (move) => wordsOf(move)[0];

/** @param {string} move */
export const cardsIn = (move) => wordsOf(move).filter(isCard);

/**
 * The ids of the cards that a move plays from the hand.
 * @type {(saved: Begun, move: string) => string[]}
 */
export function ownCardsIn({ shown }, move) {
  const isFromPile = !shown.view.plugin && verbOf(move) === "dig";
  return isFromPile ? [] : idsOf(cardsIn(move)).filter((id) => shown.view.hand.includes(nameOf(id)));
}

/** @type {(saved: Begun, ...verbs: string[]) => boolean} */
export const offers = (saved, ...verbs) => legalMoves(saved).some((move) => verbs.includes(verbOf(move)));

/** @param {Begun} saved */
export const hasDrawn = (saved) => offers(saved, "discard", "meld", "layoff");

/** @type {(attempts: Attempt[], verb: string, meld?: number) => Attempt | undefined} */
export const attemptFor = (attempts, verb, meld) => attempts.find((each) => each.verb === verb && each.meld === meld);

/**
 * The moves that play just the selected cards. Until the engine has answered, those among the listed moves.
 * @type {(game: Game) => string[]}
 */
export function movesWithSelected({ saved, choice }) {
  if (choice.attempts) return [...new Set(choice.attempts.flatMap((attempt) => attempt.moves))];
  /** @param {string[]} ids */
  const key = (ids) => ids.map(nameOf).sort().join();
  const moves = choice.selected.length ? legalMoves(saved) : [];
  return moves.filter((move) => key(ownCardsIn(saved, move)) === key(choice.selected));
}

/**
 * Why the selected cards are of no use, unless they make a move or more cards could complete one.
 * @type {(game: Game) => Attempt | undefined}
 */
export function whyUseless(game) {
  const { saved, choice } = game;
  const isPartOfMove = legalMoves(saved).some((move) =>
    choice.selected.every((id) => ownCardsIn(saved, move).includes(id)),
  );
  if (isPartOfMove || movesWithSelected(game).length) return undefined;
  const telling = choice.attempts?.find(({ verb, rule }) => offers(saved, verb) && rule !== "number-of-cards");
  return telling ?? choice.attempts?.[0];
}

/**
 * The selection after a card is pressed. A single card that has been refused gives way to the next.
 * @type {(game: Game, id: string) => string[]}
 */
export function toggled({ saved, choice: { selected, advice } }, id) {
  const { view } = saved.shown;
  const isRefused = advice?.kind === "refusal" && selected.length === 1 && !view.rummy_500?.dug;
  const takesSeveral =
    view.rummy || view.rummy_500 || legalMoves(saved).some((move) => ownCardsIn(saved, move).length > 1);
  const others = takesSeveral && !isRefused ? selected.filter((each) => each !== id) : [];
  return selected.includes(id) ? others : [...others, id];
}

/**
 * What is left of a choice once a new frame is on the screen.
 * @type {(game: Game) => Choice}
 */
export function carriedOver({ saved: { shown }, choice }) {
  const dug = shown.legal.length > 0 && shown.view.rummy_500?.dug;
  if (dug) return { selected: [dug] };
  const held = shown.events.some((event) => event.kind === "deal") ? [] : idsOf(shown.view.hand);
  return { selected: choice.selected.filter((id) => held.includes(id)) };
}
