// Draws a replay: the table, and beside it the list of moves, forfeits, a review's marks, and who won.

/** @import { Child } from "../base/types" */
/** @import { Fault, Listing, Mark, Replay, Stop } from "./types" */

import { byId, el, fill, find, joined } from "../base/dom.mjs";
import { withCards } from "../felt/cards.mjs";
import { drawTable } from "../felt/felt.mjs";
import { allOf, sentences, who } from "../felt/words.mjs";
import { reaches } from "./games.mjs";
import { linkTo, linkWithin } from "./links.mjs";
import { drawLuck } from "./luck.mjs";
import { saveMarked, seatToMove } from "./position.mjs";
import { eventsAt, isOpen, namesAt, sceneOf } from "./stops.mjs";

const STORY_REACH = 100; // A round can have thousands of moves; the story lists so many each way.

/** @type {(game: Listing, fault: Fault) => Child} */
const forfeit = (game, fault) => [who(game.names, fault.seat), ` ${fault.deed}, and so forfeited the game`];

/**
 * The league's result, where it is not what the cards say.
 * @type {(game: Listing) => Child}
 */
function resultByForfeit({ names, outcomes, places }) {
  const forfeited = [...names.keys()].filter((seat) => outcomes[seat] === "forfeited");
  const first = [...names.keys()].filter((seat) => places[seat] === 1 && !forfeited.includes(seat));
  if (!forfeited.length) return null;
  if (!first.length) return "Every seat forfeited, so nobody won.";
  return [
    allOf(names, first),
    ` ${outcomes[first[0]]}. `,
    allOf(names, forfeited),
    " forfeited, and the house played on.",
  ];
}

/**
 * A warning if the moves no longer give the stored scores. record_file.py has the same rule.
 * @type {(replay: Replay) => Child}
 */
function otherResult({ game, stops }) {
  const { step, scores, outcome } = stops[stops.length - 1].view;
  const isWhole = step === game.moves && !game.only_round && (outcome || game.is_plugin);
  if (!isWhole || game.scores.every((score, seat) => score === scores[seat])) return null;
  const both = `This game was stored with the scores ${game.scores.join(", ")}, but its moves now give ${scores.join(", ")}.`;
  return el("p.alert.other-result", null, `${both} The rules or the record have changed since it was played.`);
}

/** @param {number} cost */
const points = (cost) => `${cost.toFixed(1)} points`;

/** @type {(mark: Mark) => Child} */
export function advice({ move, better, taken, then, cost }) {
  const moves = [`${better} ${taken}`.trim(), ...then].join(", then ");
  const isKnockTooSoon = move.startsWith("knock") && better.startsWith("discard");
  return [
    "The expert's advice: ",
    withCards(moves),
    isKnockTooSoon && " and do not knock",
    ` (better by ${points(cost)})`,
  ];
}

/** @type {(replay: Replay, stop: Stop) => Mark[]} */
const marksAt = (replay, stop) =>
  stop.isDeal ? [] : replay.game.marks.filter((mark) => mark.move_index === stop.move - 1 && isOpen(replay, mark.seat));

/**
 * A note may tell of its seat's cards.
 * @type {(replay: Replay, stop: Stop) => string}
 */
const noteAt = (replay, { isDeal, backstage }) => (!isDeal && isOpen(replay, backstage.mover) ? backstage.note : "");

/** @type {(replay: Replay, stop: Stop) => HTMLElement} */
function storyItem(replay, stop) {
  const { game } = replay;
  const faults = stop.isDeal ? [] : game.faults.filter((fault) => fault.move === stop.move - 1);
  const [move, ...outcome] = sentences(eventsAt(replay, stop), namesAt(game, stop), stop.backstage.sentences);
  const lines = [
    faults.map((fault) => el("span.line.forfeit", null, forfeit(game, fault))),
    move,
    noteAt(replay, stop) !== "" && el("span.line.bot-note", null, noteAt(replay, stop)),
    outcome,
    marksAt(replay, stop).map((mark) => el("span.line.mark", null, advice(mark))),
  ];
  const isCurrent = stop === replay.stops[replay.at];
  const attributes = { href: linkTo(replay, stop), "aria-current": isCurrent && "step", tabindex: -1 };
  const number = el("span.number", null, !stop.isDeal && stop.move);
  return el("li", null, el("a", attributes, number, el("span", null, lines)));
}

/** @param {Replay} replay */
function drawStory(replay) {
  const { stops, at, seat } = replay;
  // The later moves would show a seat the cards that are still hidden from it.
  const nearby = stops.slice(Math.max(at - STORY_REACH, 0), at + (seat === null ? STORY_REACH : 1));
  const items = nearby.filter((stop) => stop.round === stops[at].round).map((stop) => storyItem(replay, stop));
  const story = byId("story");
  fill(story, items);
  const line = find("[aria-current]", story);
  if (line) story.scrollTop = line.offsetTop - (story.clientHeight - line.offsetHeight) / 2;
}

/** @type {(replay: Replay, opinion: string) => Child} */
function costliest(replay, opinion) {
  const marks = replay.game.marks.filter(
    (mark) => isOpen(replay, mark.seat) && reaches(replay.game, mark.move_index + 1),
  );
  const links = marks
    .sort((a, b) => b.cost - a.cost)
    .slice(0, 5)
    .map(({ move_index: index, cost }) => [
      el("a", { href: linkWithin(replay, { move: index + 1 }) }, `move ${index + 1}`),
      ` (${points(cost)})`,
    ]);
  return (
    links.length > 0 && el("p.note.costliest", null, "The costliest decisions: ", joined(links, ", "), `. ${opinion}`)
  );
}

/** @type {(replay: Replay, fault: Fault) => HTMLElement} */
function faultRemark(replay, fault) {
  const link = el("a", { href: linkWithin(replay, { fault: fault.seat }) }, `At move ${fault.move + 1}`);
  return el("p.alert", null, link, ", ", forfeit(replay.game, fault), ". From there on, house:simple plays the seat.");
}

/** @type {(replay: Replay, stop: Stop) => Child} */
function remarks(replay, stop) {
  const { faults, only_round, shown } = replay.game;
  // A seat hears of another's fault only once it has happened.
  const known = faults.filter((fault) => isOpen(replay, fault.seat) || fault.move < stop.move);
  return [
    otherResult(replay),
    noteAt(replay, stop) !== "" && el("blockquote.bot-note", { "aria-label": "The bot's note" }, noteAt(replay, stop)),
    marksAt(replay, stop).map((mark) =>
      el(
        "p.opinion",
        null,
        advice(mark),
        ". ",
        el("button", { onclick: () => saveMarked(replay, mark) }, "Save as a test"),
      ),
    ),
    known.map((fault) => faultRemark(replay, fault)),
    only_round && el("p.note.one-round", null, "This record is one round, and not a whole game."),
    shown &&
      el("p.note", null, `This long game is shown from move ${shown[0]} to ${shown[1]}. Its record has them all.`),
  ];
}

/** @type {(replay: Replay, opinion: string) => void} */
export function drawReplay(replay, opinion) {
  const { game, stops, at } = replay;
  const scene = sceneOf(replay);
  drawTable(byId("felt"), { ...scene, verdict: scene.view.outcome && resultByForfeit(game) });
  fill(byId("happened"), sentences(scene.events, scene.names, scene.sentences));
  drawStory(replay);
  drawLuck(replay);
  fill(byId("remarks"), remarks(replay, stops[at]), costliest(replay, opinion));
  const mover = seatToMove(replay);
  byId("save").hidden = mover === undefined;
  byId("save").textContent = `Save this position, where ${game.names[mover ?? 0]} makes move ${stops[at].move + 1}`;
  const where = `Move ${stops[at].move} of ${game.moves}`;
  Object.assign(byId("link"), { href: linkTo(replay, stops[at]), textContent: where });
  Object.assign(byId("slider"), { max: stops.length - 1, value: at, ariaValueText: where });
  byId("seat", HTMLSelectElement).value = String(replay.seat ?? "");
  for (const id of ["round-back", "move-back"]) byId(id).ariaDisabled = String(at === 0);
  for (const id of ["round-on", "move-on"]) byId(id).ariaDisabled = String(at === stops.length - 1);
}
