// Puts the game on the screen.

/** @import { Scene } from "../../felt/types" */
/** @import { Begun, Game } from "../state/types" */
/** @import { Commands } from "./types" */

import { byId, el, fill, find, findAll } from "../../base/dom.mjs";
import { drawTable } from "../../felt/felt.mjs";
import { showScreen } from "../dialogs/dialogs.mjs";
import { linkTerms, pluginSentences, primerOf } from "../dialogs/rules.mjs";
import { scoreSheet, storyLines } from "../dialogs/sheet.mjs";
import { ownCardsIn } from "../state/moves.mjs";
import { isPlaying, legalMoves, seatNames } from "../state/saved.mjs";
import { drawAdvice } from "./advice.mjs";
import { actions, control } from "./controls.mjs";
import { handTools, ownHand } from "./hand.mjs";
import { enterRow, setTabStops } from "./keyboard.mjs";
import { usesKeys } from "./taps.mjs";

/** @param {number} deadline */
export function clockText(deadline) {
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(game: Game, commands: Commands) => Scene} */
function sceneOf(game, commands) {
  const { saved, deadline } = game;
  const { view, events, explanation } = saved.shown;
  const names = seatNames(saved);
  /** @type {Scene} */
  const scene = {
    view,
    // After a break a frame may tell of many moves, and only the last is fresh.
    events: events.filter((event) => event.step === events.at(-1)?.step),
    explanation,
    sentences: pluginSentences(view),
    names,
    hands: names.map((_, seat) => (seat === view.seat ? view.hand : undefined)),
    held: names.map((_, seat) => (seat === view.seat ? view.held_move : undefined)),
    near: view.seat ?? 0,
    out: saved.players.map((player) => player.resigned && (player.forfeited ? "forfeited" : "resigned")),
    clock: deadline && el("span", { id: "clock-left", role: "timer" }, clockText(deadline)),
  };
  if (view.seat != null) scene.ownHand = () => ownHand(game, scene);
  if (isPlaying(saved)) {
    scene.control = (place, value) => control(game, commands, place, value);
    scene.tools = handTools(game, commands);
  }
  return scene;
}

/** Shrinks the cards in the middle until they fit, or are as small as can be read. */
function fitMiddle() {
  const middle = find("#felt .middle");
  if (!middle) return;
  const overflows = () => middle.scrollHeight > middle.clientHeight + 1;
  for (let fit = 0.9; fit > 0.35 && overflows(); fit -= 0.1) middle.style.setProperty("--fit", String(fit));
  if (!overflows()) return;
  // Only now, since a box that scrolls would cut off the cards that glide into it.
  middle.style.overflowY = "auto";
  if (!middle.querySelector("[data-key]")) middle.tabIndex = 0;
}

/**
 * Call it only when there is news, so that the player can scroll back meanwhile.
 * @param {Begun} saved
 */
export function drawSide(saved) {
  fill(byId("side-sheet"), scoreSheet(saved, false));
  fill(byId("story"), storyLines(saved));
  for (const id of ["side-sheet", "story"]) byId(id).scrollTop = byId(id).scrollHeight;
}

/**
 * After a redrawing took away what had the focus.
 * @param {Begun} saved
 */
function restoreFocus(saved) {
  // Not to "Play again", or the Enter that was meant for a card would start a new game.
  if (saved.shown.view.outcome) byId("felt").focus({ preventScroll: true });
  else enterRow(legalMoves(saved).some((move) => ownCardsIn(saved, move).length));
}

/** @type {(game: Game, commands: Commands, trouble: string) => void} */
export function drawGame(game, commands, trouble) {
  const { saved } = game;
  const { view } = saved.shown;
  const [stage, felt] = [byId("stage"), byId("felt")];
  const hadFocus = usesKeys() && (stage.contains(document.activeElement) || document.activeElement === document.body);
  const name = primerOf(view.game)?.name ?? view.game;
  showScreen("stage", name);
  // These come first, since the table gets the room that they leave.
  fill(byId("actions"), actions(game, commands));
  drawAdvice(game, trouble);
  drawTable(felt, sceneOf(game, commands));
  const scoring = find(".showdown", felt);
  if (scoring) felt.tabIndex = 0;
  else felt.removeAttribute("tabindex");
  for (const text of findAll(".why, .heading, .showdown h2", felt)) linkTerms(view, text);
  fitMiddle();
  setTabStops();
  if (hadFocus && !stage.contains(document.activeElement)) restoreFocus(saved);
  const turn = legalMoves(saved).length ? "yours" : "theirs";
  Object.assign(stage.dataset, { step: view.step, turn: view.outcome ? "over" : scoring ? "scoring" : turn });
  document.title = `${turn === "yours" ? "Your turn · " : ""}${name} · Cardhall`;
}
