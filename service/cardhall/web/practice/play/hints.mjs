// A hint in words: the expert's move, and the engine's reason for it.

/** @import { Hint } from "../../base/wire" */
/** @import { Wordings } from "../../felt/types" */
/** @import { Begun } from "../state/types" */

import { counted } from "../../base/text.mjs";
import { worded } from "../../felt/explanations.mjs";
import { offers, wordsOf } from "../state/moves.mjs";

/**
 * `leftOver` names the points in the word of the counter beside the hand, where there is one.
 * @type {(leftOver: string) => Wordings}
 */
export const hintReasons = (leftOver) => ({
  "bot-choice": () => "That is what the house bot would do.",
  "only-move": () => "It is your only move.",
  "take-for-meld": (_, { cards }) => `It makes the meld ${cards.join(" ")}.`,
  "take-for-layoff": () => "You can lay it off at once.",
  "take-lowers-deadwood": ({ deadwood, deadwood_after }) =>
    `Your deadwood falls from ${deadwood} to ${deadwood_after}.`,
  "take-upcard": () => "It makes no meld yet, but may later.",
  "upcard-no-use": (_, { cards }) => `${cards[0] ?? "The upcard"} makes no meld for you.`,
  "leave-upcard": (_, { cards }) => `You could use ${cards[0]}, but the expert would leave it.`,
  "discard-best": ({ deadwood }) => `That leaves ${deadwood} ${leftOver}, and no discard leaves less.`,
  "discard-other": ({ deadwood, least }) =>
    `That leaves ${deadwood} ${leftOver}. The least is ${least}, but the expert plans ahead.`,
  "discard-from-many": () => "The expert can best spare that card.",
  knock: ({ deadwood, limit }) => `Your deadwood is then ${deadwood}, within the knock limit of ${limit}.`,
  gin: () => "You have no deadwood then, which is gin.",
  "big-gin": () => "All your cards are in melds.",
  meld: () => "Cards on the table are safe, while those in your hand may cost you.",
  layoff: () => "It fits a meld on the table, and so leaves your hand.",
  "go-out": () => "That empties your hand, so you go out.",
  dig: (_, { cards }) => `You can play it at once, and pick up ${counted(cards.length, "card")} in all.`,
  "play-dug-card": () => "You must play the card that you dug for.",
  "end-round": () => "The stock is empty, and that ends the round.",
  "lead-winner": () => "No card that is left can beat it.",
  lead: () => "It may be beaten, and you keep your other cards for the last trick.",
  "take-trick": () => "It wins the trick.",
  duck: () => "You could beat the lead, but this keeps that card for later.",
  "cannot-win": () => "You cannot beat the lead, so give up a card that you can spare.",
  bid: ({ trumps, high_cards }) => `You hold ${counted(trumps, "trump")} and ${high_cards} more of the aces and kings.`,
  "chase-bid": ({ bid, tricks }) => `It beats the lead, and you have ${tricks} of the ${bid} that you bid.`,
  "keep-bid": () => "It loses to the lead, and you want no more tricks.",
  "risk-overtrick": () => "It beats the lead though you want no more tricks, so hope that it is beaten.",
});

/** @type {(saved: Begun, hint: Hint) => string} */
export function hintWords(saved, { move, why }) {
  const { view } = saved.shown;
  const [verb, card] = wordsOf(move);
  const wordings = new Map([
    ["take", "take the upcard"],
    ["layoff", `lay off ${card}`],
    ["knock", `knock with ${card}`],
    ["dig", `dig for ${card}`],
    ["big-gin", "call Big Gin"],
  ]);
  const what = (!view.plugin && wordings.get(verb)) || move.replaceAll(",", " ");
  const instead =
    view.gin_rummy && verb === "discard" && offers(saved, "knock") ? ", and play on for a better hand" : "";
  const reasons = hintReasons(view.gin_rummy ? "deadwood" : "outside your melds");
  return `Hint: ${what}${instead}. ${worded(reasons, why, [])}`;
}
