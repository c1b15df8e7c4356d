// Turns presses into commands. Whether they make a move, and why not, is for the engine to say.

/** @import { Attributes, Child } from "../../base/types" */
/** @import { Place } from "../../felt/types" */
/** @import { Game } from "../state/types" */
/** @import { Commands } from "./types" */

import { el } from "../../base/dom.mjs";
import { capital } from "../../base/text.mjs";
import { mention, mentions, withCards } from "../../felt/cards.mjs";
import { rummyPart } from "../../felt/reading.mjs";
import { openSheet } from "../dialogs/sheet.mjs";
import { cardsIn, hasDrawn, movesWithSelected, offers, ownCardsIn, toggled, verbOf, wordsOf } from "../state/moves.mjs";
import { isAwaited, isOver, isScoring, legalMoves } from "../state/saved.mjs";
import { LETTERS } from "./keyboard.mjs";
import { once } from "./taps.mjs";

/** @type {(game: Game, commands: Commands, id: string) => Attributes} */
function cardControl(game, commands, id) {
  const { saved, choice } = game;
  const { view } = saved.shown;
  const isSelected = choice.selected.includes(id);
  const uses = legalMoves(saved).flatMap((move) => ownCardsIn(saved, move));
  const marks = {
    "data-hinted": ownCardsIn(saved, choice.hint ?? "").includes(id),
    "data-idle": !rummyPart(view) && uses.length > 0 && !uses.includes(id),
    "data-due": view.rummy_500?.dug === id,
  };
  if (view.sipa || view.syncd) {
    return { ...marks, "aria-pressed": isSelected && "true", onclick: once(() => commands.play(`play ${id}`)) };
  }
  return {
    ...marks,
    "aria-pressed": String(isSelected),
    onclick: () => commands.choose({ selected: toggled(game, id) }),
  };
}

/**
 * What makes a place on the table a button.
 * @type {(game: Game, commands: Commands, place: Place, value: string) => Attributes}
 */
export function control(game, commands, place, value) {
  const { hint = "" } = game.choice;
  /** @type {(action: () => void, isHinted: boolean, key?: string) => Attributes} */
  const button = (action, isHinted, key = `${place}-${value}`) => ({
    onclick: once(action),
    role: null,
    "data-key": key,
    "data-hinted": isHinted,
  });
  /** @param {string} move */
  const isOnMeld = (move) => verbOf(move) === "layoff" && wordsOf(move)[2] === value;
  switch (place) {
    case "stock":
      return button(() => commands.play("draw"), hint === "draw", place);
    case "pile":
      return button(
        () => (hasDrawn(game.saved) ? commands.playSelected("discard") : commands.play("take")),
        hint === "take",
        place,
      );
    case "buried":
      return button(() => commands.play(`dig ${value}`), hint === `dig ${value}`);
    case "meld":
      return {
        ...button(() => commands.playSelected("layoff", Number(value)), isOnMeld(hint)),
        "data-fits": movesWithSelected(game).some(isOnMeld),
      };
    case "hand":
      return { "data-key": `hand-${value}`, ...cardControl(game, commands, value) };
  }
}

/** @type {(game: Game, key: string, label: Child, action: () => void, isPrimary?: boolean) => HTMLElement} */
function actionButton(game, key, label, action, isPrimary = true) {
  const attributes = {
    "data-key": key,
    "aria-keyshortcuts": LETTERS[key],
    "data-hinted": verbOf(game.choice.hint ?? "") === key,
    onclick: once(action),
  };
  return el(isPrimary ? "button.primary" : "button", attributes, label);
}

/** @type {(game: Game, commands: Commands) => Child} */
function rummyButtons(game, commands) {
  const { saved, choice } = game;
  const { view } = saved.shown;
  /** @type {(move: string, label: Child) => Child} */
  const moveButton = (move, label) => offers(saved, move) && actionButton(game, move, label, () => commands.play(move));
  const verbs = movesWithSelected(game).map(verbOf);
  /**
   * These are offered even where the move would be refused, since the refusal says why.
   * @param {string} verb
   */
  const verbButton = (verb, label = capital(verb)) =>
    actionButton(game, verb, label, () => commands.playSelected(verb), verbs.includes(verb));
  if (!hasDrawn(saved)) {
    const top = rummyPart(view)?.discards.at(-1);
    return [moveButton("draw", "Draw"), top && moveButton("take", ["Take ", mention(top)]), moveButton("pass", "Pass")];
  }
  if (view.gin_rummy) return [verbButton("discard"), verbButton("knock"), moveButton("big-gin", "Big Gin")];
  const choices = choice.choices?.map((move) =>
    el(
      "button.primary.choice",
      { "data-key": move, onclick: once(() => commands.play(move)) },
      mentions(cardsIn(move)),
    ),
  );
  return choices ?? [verbButton("meld"), verbButton("layoff", "Lay off"), verbButton("discard")];
}

/**
 * A bid is chosen and then made, so that no stray tap makes one.
 * @type {(game: Game, commands: Commands) => Child}
 */
function bidButtons(game, commands) {
  const chosen = game.choice.bid;
  const numbers = legalMoves(game.saved).map((move) => {
    const bid = wordsOf(move)[1];
    const onclick = () => commands.choose({ bid });
    return el("button", { "data-key": `bid-${bid}`, "aria-pressed": String(chosen === bid), onclick }, bid);
  });
  const bid = () =>
    chosen ? commands.play(`bid ${chosen}`) : commands.advise({ kind: "refusal", words: "First choose a number." });
  return [
    el("div", { id: "bids", role: "group", "aria-label": "Tricks to bid" }, numbers),
    actionButton(game, "bid", `Bid ${chosen ?? ""}`, bid, Boolean(chosen)),
  ];
}

/**
 * Each legal move that plays no card of the hand, or just those that are selected.
 * @type {(game: Game, commands: Commands) => Child}
 */
function pluginButtons(game, commands) {
  const { saved, choice } = game;
  const withoutCards = legalMoves(saved).filter((move) => !ownCardsIn(saved, move).length);
  return [...movesWithSelected(game), ...withoutCards].map((move) => {
    const attributes = { "data-key": move.replace(/\W/g, "-"), "data-move": move, "data-hinted": choice.hint === move };
    return el("button.primary", { ...attributes, onclick: once(() => commands.play(move)) }, withCards(capital(move)));
  });
}

/** @type {(game: Game, commands: Commands) => Child} */
function moveButtons(game, commands) {
  const { view } = game.saved.shown;
  if (view.plugin) return pluginButtons(game, commands);
  if (rummyPart(view)) return rummyButtons(game, commands);
  if (offers(game.saved, "bid")) return bidButtons(game, commands);
  const [card] = game.choice.selected;
  return card && actionButton(game, "play", ["Play ", mention(card)], () => commands.play(`play ${card}`));
}

/**
 * The buttons below the hand.
 * @type {(game: Game, commands: Commands) => Child}
 */
export function actions(game, commands) {
  const { saved } = game;
  if (isOver(saved)) {
    return [
      actionButton(game, "again", "Play again", commands.playAgain),
      actionButton(game, "scores", "Score sheet", () => openSheet(saved), false),
      !saved.shown.view.plugin && actionButton(game, "show-luck", "Luck", commands.openLuck, false),
      commands.openViewer
        ? actionButton(game, "replay", "Replay", commands.openViewer, false)
        : saved.table && actionButton(game, "record-file", "Record", commands.downloadRecord, false),
    ];
  }
  if (isScoring(saved.shown)) return actionButton(game, "next", "Next round", commands.nextRound);
  if (!legalMoves(saved).length) {
    const mayInvite = saved.players.some(isAwaited) && saved.table?.invitations;
    return mayInvite && actionButton(game, "invite", "Invite", commands.openCompany, false);
  }
  const hint = el("button", { "data-key": "hint", "aria-keyshortcuts": LETTERS.hint, onclick: commands.hint }, "Hint");
  return [moveButtons(game, commands), saved.table?.hints !== false && hint];
}
