// Carries out what the player asks for.

/** @import { Attempt } from "../../base/wire" */
/** @import { Advice, Choice, Frame, Game } from "../state/types" */
/** @import { Session } from "./session.mjs" */
/** @import { Commands } from "./types" */

import { el, find } from "../../base/dom.mjs";
import { capital } from "../../base/text.mjs";
import { openLuck } from "../dialogs/luck.mjs";
import { ignoring, isRefusal } from "../seats/connect.mjs";
import { openViewer } from "../seats/own-bots.mjs";
import { remember, storeGame } from "../seats/storage.mjs";
import { heldCards, nameOf } from "../state/hand.mjs";
import { attemptFor, cardsIn, movesWithSelected, ownCardsIn, verbOf, whyUseless, wordsOf } from "../state/moves.mjs";
import { legalMoves } from "../state/saved.mjs";
import { hintWords } from "./hints.mjs";

// With these the game has moved on meanwhile, and the news will tell.
const TOO_LATE = ["STALE_STEP", "INVALID_STEP", "NOT_YOUR_TURN", "GAME_OVER", "RESIGNED"];

/** @type {(message: string, rule?: string) => Advice} */
const refusal = (message, rule) => ({ kind: "refusal", words: `${capital(message)}.`, code: rule });

/** @type {(session: Session, game: Game) => Commands} */
export function commandsFor(session, game) {
  const { host, seat } = session;
  const { saved } = game;
  /** @type {Frame | undefined} The frame to which a move is on its way. */
  let answering;
  /** @type {WeakMap<Choice, Promise<Attempt[] | undefined>>} */
  const asked = new WeakMap();

  /** @param {Advice} advice */
  function advise(advice) {
    game.choice.advice = advice;
    session.draw();
  }

  /** The engine's word on the selected cards, unless the choice or the game has changed before it comes. */
  async function attempts() {
    const { choice } = game;
    if (!asked.has(choice)) {
      const answer = seat.check(saved.shown, choice.selected.map(nameOf));
      asked.set(choice, answer.catch(ignoring("INVALID_HAND", ...TOO_LATE)));
    }
    try {
      choice.attempts = await asked.get(choice);
    } catch (error) {
      asked.delete(choice);
      throw error;
    }
    return choice === game.choice ? choice.attempts : undefined;
  }

  /** Marks the moves that the listed ones leave out. A plug-in has no button to press for a reason, so gives it now. */
  async function checkSelection() {
    const listed = movesWithSelected(game).length;
    if (!(await attempts())) return;
    const refused = saved.shown.view.plugin && whyUseless(game);
    if (refused) advise(refusal(refused.message, refused.rule));
    else if (movesWithSelected(game).length !== listed) session.draw();
  }

  /** @param {Partial<Choice>} change */
  function choose(change) {
    game.choice = { selected: game.choice.selected, ...change };
    game.notices = [];
    session.draw();
    if (change.selected?.length && legalMoves(saved).length) host.attempt(checkSelection);
  }

  /** @param {string} move */
  async function play(move) {
    const { shown } = saved;
    if (answering === shown) return;
    if (!legalMoves(saved).length) return advise(refusal("it is not your turn"));
    const { choice } = game;
    answering = shown;
    game.choice = { selected: [] };
    game.notices = [];
    try {
      await seat.move(shown.view.step, move).catch(ignoring(...TOO_LATE));
    } catch (error) {
      if (saved.shown === shown) game.choice = choice;
      if (!isRefusal(error, "ILLEGAL_MOVE", "UNREADABLE_MOVE")) throw error;
      advise(refusal(error.message, error.rule));
    } finally {
      if (answering === shown) answering = undefined;
    }
  }

  /** @type {(verb: string, meld?: number) => Promise<void>} */
  async function playSelected(verb, meld) {
    const { hint = "", selected } = game.choice;
    if (answering === saved.shown) return;
    if (!legalMoves(saved).length) return advise(refusal("it is not your turn"));
    if (verbOf(hint) === verb && (meld === undefined || wordsOf(hint)[2] === String(meld))) return play(hint);
    if (!selected.length)
      return advise(refusal(verb === "meld" ? "first select the cards to meld" : "first select a card"));
    const attempt = attemptFor((await attempts()) ?? [], verb, meld);
    if (!attempt) return;
    const { moves } = attempt;
    if (!moves.length) return advise(refusal(attempt.message, attempt.rule));
    if (moves.length === 1) return play(moves[0]);
    if (verb === "layoff" && new Set(moves.map((move) => wordsOf(move)[2])).size > 1) {
      return advise({ kind: "prompt", words: "It fits several melds. Press the one that you mean." });
    }
    const what = cardsIn(moves[0]).filter((card) => nameOf(card) === "XX").length > 1 ? "jokers stand" : "joker stands";
    choose({ choices: moves, advice: { kind: "prompt", words: `Choose what the ${what} for.` } });
  }

  /** The expert's move, selected and ready to be made. */
  async function hint() {
    const answer = await seat.hint(saved.shown).catch(ignoring(...TOO_LATE));
    if (!answer || !legalMoves(saved).includes(answer.move)) return;
    const [verb, number] = wordsOf(answer.move);
    game.choice = {
      hint: answer.move,
      selected: ownCardsIn(saved, answer.move),
      bid: verb === "bid" ? number : undefined,
    };
    advise({ kind: "hint", words: hintWords(saved, answer), code: answer.why.code });
    (find("#actions [data-hinted]") ?? find("#felt [data-hinted]"))?.focus();
  }

  async function downloadRecord() {
    const { record } = await host.server.call("TableService/GetRecord", { key: saved.table?.key }, session.stop);
    const href = URL.createObjectURL(new Blob([`${JSON.stringify(record)}\n`], { type: "application/json" }));
    el("a", { href, download: `${record.game}.json` }).click();
  }

  return {
    advise,
    choose,
    play: (move) => host.attempt(() => play(move)),
    playSelected: (verb, meld) => host.attempt(() => playSelected(verb, meld)),
    hint: () => host.attempt(hint),
    openLuck: () => host.attempt(() => openLuck(saved, seat).then(() => storeGame(saved))),
    downloadRecord: () => host.attempt(downloadRecord),
    openViewer: host.isPlay && saved.table ? () => openViewer(host.server, saved) : undefined,
    holdBy(order) {
      saved.hand.by = order;
      remember(host.settings, { handBy: order });
      session.saveAndGlide();
    },
    moveCard(id, index) {
      const order = heldCards(game).order.filter((each) => each !== id);
      order.splice(Math.max(index, 0), 0, id);
      saved.hand = { by: "own", order };
      session.saveAndGlide();
    },
    nextRound: () => session.showFrame(),
    playAgain: () => host.playAgain(),
    openCompany: () => session.openCompany(),
  };
}
