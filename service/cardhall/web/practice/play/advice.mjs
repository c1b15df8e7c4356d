// The line beside the hand, which says what to do next, or what is wrong.

/** @import { Child } from "../../base/types" */
/** @import { Advice, Begun, Game } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { withCards } from "../../felt/cards.mjs";
import { allOf } from "../../felt/words.mjs";
import { linkTerms } from "../dialogs/rules.mjs";
import { told } from "../dialogs/sheet.mjs";
import { offers, ownCardsIn, verbOf } from "../state/moves.mjs";
import { isAwaited, isAway, isOver, isPlaying, isScoring, legalMoves, seatNames } from "../state/saved.mjs";

const PROMPTS = {
  draw: "draw from the stock",
  take: "take the upcard",
  dig: "dig for a deeper card",
  pass: "pass",
  meld: "meld",
  layoff: "lay off",
  discard: "select a card and discard it",
  knock: "knock",
  "big-gin": "call Big Gin",
  bid: "choose how many tricks you will win, and bid",
  play: "play a card",
};

/** @param {Iterable<string>} words */
const anyOf = (words) => new Intl.ListFormat("en", { type: "disjunction" }).format(new Set(words));

/** @param {Begun} saved */
function prompt(saved) {
  const { view } = saved.shown;
  const moves = legalMoves(saved);
  if (view.plugin) {
    const wishes = moves.map((move) => (ownCardsIn(saved, move).length ? "select what to " : "") + verbOf(move));
    return `Your turn: ${anyOf(wishes)}.`;
  }
  if (view.rummy_500?.dug) {
    const uses = [offers(saved, "meld") && "meld it", offers(saved, "layoff") && "lay it off"].filter(Boolean);
    return `You dug for ${view.rummy_500.dug}, so play it now: ${uses.join(", or ")}.`;
  }
  if (offers(saved, "play") && moves.length < view.hand.length) return "Your turn: follow suit.";
  return `Your turn: ${anyOf(Object.entries(PROMPTS).flatMap(([verb, words]) => (offers(saved, verb) ? [words] : [])))}.`;
}

/** @type {(game: Game) => Child} */
function whatNext({ saved, deadline }) {
  const { view } = saved.shown;
  if (view.outcome) {
    const asking = [...saved.players.keys()].filter((seat) => seat !== view.seat && saved.players[seat].wants_rematch);
    return [
      "The game is over.",
      asking.length > 0 && [
        " ",
        allOf(seatNames(saved), asking),
        ` want${asking.length > 1 ? "" : "s"} to play again.`,
      ],
    ];
  }
  if (isScoring(saved.shown))
    return deadline ? "The round is over, and the clock runs for the next." : "The round is over.";
  if (legalMoves(saved).length) return withCards(prompt(saved));
  const others = view.acting_seats.filter((seat) => seat !== view.seat || !isPlaying(saved));
  if (!others.length) return "…";
  if (others.some((seat) => isAwaited(saved.players[seat]))) return "Waiting for a friend to take their seat…";
  const away = others.every((seat) => isAway(saved.players[seat])) && `, who ${others.length > 1 ? "are" : "is"} away`;
  const watching = view.seat == null ? "You are watching. " : "You are watching now. ";
  return [!isPlaying(saved) && watching, "Waiting for ", allOf(seatNames(saved), others, ", "), away, "…"];
}

/** @type {(game: Game) => Advice} */
function usualAdvice(game) {
  // The line has room for only one. The list of moves has them all.
  const [news] = isOver(game.saved) ? [] : told(game.saved, game.notices.slice(-1));
  return news
    ? { kind: "news", words: [[...news.childNodes], ". ", whatNext(game)] }
    : { kind: "prompt", words: whatNext(game) };
}

/** @type {(game: Game, trouble: string) => void} */
export function drawAdvice(game, trouble) {
  /** @type {Advice} */
  const {
    kind,
    words,
    code = "",
  } = trouble ? { kind: "trouble", words: trouble } : (game.choice.advice ?? usualAdvice(game));
  const line = el("span", null, typeof words === "string" ? withCards(words) : words);
  Object.assign(byId("advice").dataset, { kind, code });
  // A screen reader would read it out again at each redrawing.
  if (line.textContent !== byId("advice").textContent) fill(byId("advice"), linkTerms(game.saved.shown.view, line));
}
