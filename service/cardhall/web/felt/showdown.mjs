// The end of a round. The move that ends one also deals the next, so this is drawn from `last_round`.

/** @import { Child } from "../base/types" */
/** @import { RoundExplanation, RoundResult, SeatResult, View } from "../base/wire" */
/** @import { Scene } from "./types" */

import { el } from "../base/dom.mjs";
import { counted, signed } from "../base/text.mjs";
import { face, spot } from "./cards.mjs";
import { ENDINGS, STANDINGS, why, whyTrick, working } from "./explanations.mjs";
import { trickRow } from "./middle.mjs";
import { endsRound, sorted } from "./reading.mjs";
import { allOf, reasonName, who } from "./words.mjs";

/** @type {(caption: string, cards: string[]) => Child} */
function group(caption, cards) {
  const faces = cards.map((card) => face(card));
  return faces.length > 0 && spot(caption, faces, { "data-group": caption });
}

/** @type {(view: View, shown: SeatResult) => Child} */
function shownCards(view, shown) {
  const laid = shown.layoffs.map((layoff) => layoff.card);
  const melded = shown.melds.flatMap((meld) => meld.cards);
  const used = new Set(view.gin_rummy ? [...melded, ...laid] : []); // Elsewhere `cards` has only those that are left.
  const left = shown.cards.filter((card) => !used.has(card));
  return [
    // In the other rummies these are only the seat's own cards of each meld, so they make one row.
    view.gin_rummy ? shown.melds.map((meld) => group("Meld", meld.cards)) : group("On the table", melded),
    group("Laid off", laid),
    group(view.gin_rummy ? "Deadwood" : "In hand", sorted(left, view)),
  ];
}

/** @type {Map<string, (value: number) => string>} */
const DETAILS = new Map([
  ["deadwood", (value) => `deadwood ${value}`],
  ["hand", (value) => `${value} in hand`],
  ["bid", (value) => `bid ${value}`],
  ["tricks", (value) => `won ${counted(value, "trick")}`],
]);

/** @type {(kind: string, text: Child, caption: string) => HTMLElement} */
const scoreFigure = (kind, text, caption) =>
  el("div.figure", null, el(kind, null, text), el("span.caption", null, caption));

/** @type {(scene: Scene, result: RoundResult, round: RoundExplanation | undefined, seat: number) => HTMLElement} */
function scoreRow({ view, names, explanation, out }, result, round, seat) {
  const shown = result.seats[seat];
  const figures = view.plugin ? [] : shown.details.map(({ name, value }) => DETAILS.get(name)?.(value));
  const details = [...figures, out?.[seat]].filter(Boolean);
  const final = view.outcome && explanation?.game?.seats[seat];
  return el(
    "div.score-row",
    { "data-seat": seat, "data-won": result.winner === seat },
    el("div.scorer", null, who(names, seat), el("span.caption", null, details.join(" · "))),
    scoreFigure("b.points", signed(shown.points), "round"),
    scoreFigure("b.total", view.scores[seat], view.outcome ? "final" : "total"),
    el(
      "div.reckoning",
      null,
      el("div.row.small", null, shownCards(view, shown)),
      round && working(round.seats[seat], names),
      final &&
        final.terms.length > 1 &&
        el("div.final", null, el("span.caption", null, "Final score"), working(final, names)),
    ),
  );
}

/** @type {(scene: Scene) => Child} */
function whoResigned({ names, out }) {
  return ["resigned", "forfeited"].map((how) => {
    const seats = [...names.keys()].filter((seat) => out?.[seat] === how);
    return seats.length > 0 && el("p.why", { "data-code": how }, allOf(names, seats), ` ${how}.`);
  });
}

/** @type {(scene: Scene) => HTMLElement} */
function gameOver({ view, names, verdict }) {
  const first = [...names.keys()].filter((seat) => view.outcome?.places[seat] === 1);
  const opening = view.outcome?.reason === "max-rounds" ? "Out of rounds. " : "Game over. ";
  return el("div.game-over", null, verdict ?? [opening, allOf(names, first), first.length > 1 ? " tied." : " won."]);
}

/**
 * A game that ended in mid-round, with the scores as they stood.
 * @type {(scene: Scene) => HTMLElement}
 */
function brokenOff(scene) {
  const { view, names } = scene;
  const places = view.outcome?.places ?? [];
  const bestFirst = [...names.keys()].sort((a, b) => places[a] - places[b]);
  const rows = bestFirst.map((seat) =>
    el(
      "div.score-row.standing",
      { "data-seat": seat, "data-won": places[seat] === 1 },
      el("div.scorer", null, who(names, seat), scene.out?.[seat] && el("span.caption", null, scene.out[seat])),
      scoreFigure("b.total", view.scores[seat], "final"),
    ),
  );
  const verdict = el("div.verdict", null, gameOver(scene), whoResigned(scene));
  return el("div.showdown", null, verdict, el("div.score-rows", null, rows));
}

/** @type {(scene: Scene, result: RoundResult) => HTMLElement} */
function headline({ view, names }, { round, reason, winner }) {
  const name = reasonName(reason, Boolean(view.plugin));
  // A combo's name alone would not say whose it is.
  const words =
    view.sipa && winner != null ? [who(names, winner), " won", reason !== "last-trick" && ` with a ${name}`] : name;
  return el("h2", null, el("span.caption", null, `Round ${round}`), el("span", null, words));
}

/** @type {(scene: Scene) => HTMLElement} */
export function showdown(scene) {
  const { view, names, explanation } = scene;
  const result = view.last_round;
  if (!result || !endsRound(scene.events)) return brokenOff(scene);
  const round = explanation?.rounds?.find((each) => each.round === result.round);
  const trick = explanation?.tricks?.findLast((each) => each.round === result.round);
  // The engine explains who won at cards, which is beside the point if the scene has a verdict of its own.
  const standing = !scene.verdict && ((view.outcome && explanation?.game?.ending) || round?.next);
  const whyStanding = standing && why(STANDINGS, standing, names);
  const bestFirst = [...names.keys()].sort((a, b) => result.seats[b].points - result.seats[a].points);
  const rows = bestFirst.map((seat) => scoreRow(scene, result, round, seat));
  return el(
    "div.showdown",
    null,
    view.outcome && el("div.verdict", null, gameOver(scene), whyStanding, whoResigned(scene)),
    el("div", null, headline(scene, result), round && why(ENDINGS, round.ending, names)),
    trick && el("div.last-trick.small", null, trickRow(scene, trick.plays, trick.winner), whyTrick(trick, names)),
    el("div.score-rows", null, rows),
    !view.outcome && whyStanding,
  );
}
