// The score sheet of all rounds, and the story of this one.

/** @import { Child } from "../../base/types" */
/** @import { Event } from "../../base/wire" */
/** @import { Begun } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { capital, signed, spaced, withMinus } from "../../base/text.mjs";
import { ENDINGS, equation, TERMS, why, worded } from "../../felt/explanations.mjs";
import { sentences, who } from "../../felt/words.mjs";
import { seatNames } from "../state/saved.mjs";
import { dialog } from "./dialogs.mjs";
import { pluginSentences } from "./rules.mjs";

/** @type {(saved: Begun, events: Event[]) => HTMLElement[]} */
export const told = (saved, events) => sentences(events, seatNames(saved), pluginSentences(saved.shown.view));

/**
 * A bot's note goes with the first thing that its seat did after it was asked.
 * @param {Begun} saved
 */
export function storyLines(saved) {
  const { story, notes = [] } = saved;
  const noted = new Map(
    notes
      .filter(({ step }) => step >= story[0]?.step)
      .map(({ step, seat, text }) => [story.find((event) => event.seat === seat && event.step > step), text]),
  );
  return story.flatMap((event) =>
    told(saved, [event]).map((line) => el("li", null, line, noted.has(event) && el("q.said", null, noted.get(event)))),
  );
}

/** @type {(label: Child, values: Child[], won?: boolean[]) => HTMLElement} */
function row(label, values, won = []) {
  const cells = values.map((value, seat) => el("td", { "data-won": won[seat] }, value));
  return el("tr", null, el("th", { scope: "row" }, label), cells);
}

/**
 * With `inFull`, each line says how it came about.
 * @type {(saved: Begun, inFull: boolean) => HTMLElement}
 */
export function scoreSheet(saved, inFull) {
  const { sheet, shown } = saved;
  const names = seatNames(saved);
  /** @param {Child} words */
  const note = (words) => inFull && el("tr.working", null, el("td", { colspan: names.length + 1 }, words));
  const rounds = sheet.map(({ round, ending, seats }) => {
    const figures = seats.map(({ points }) => (points ? signed(points) : "–"));
    const won = seats.map(({ points }) => points > 0);
    const sums = seats.map(
      (each, seat) => each.terms.length > 1 && el("span.line", null, who(names, seat), ": ", equation(each)),
    );
    return [row(round, figures, won), note([why(ENDINGS, ending, names), sums])];
  });
  // A game's working starts from the rounds' points, and each later term is a bonus.
  const bonuses = shown.explanation.game?.seats.map(({ terms }, owner) =>
    terms.slice(1).map((bonus) => {
      const figures = names.map((_, seat) => seat === owner && signed(bonus.value));
      // The row has named the bonus.
      const reason = String(worded(TERMS, bonus, names)).replace(/^\w+ bonus[,:] /, "");
      return [row(capital(spaced(bonus.code)), figures), note(capital(reason))];
    }),
  );
  const heads = names.map((_, seat) => el("th", { scope: "col", "data-seat": seat }, who(names, seat)));
  return el(
    "table.sheet",
    null,
    el("thead", null, el("tr", null, el("th", { scope: "col" }, "Round"), heads)),
    el("tbody", null, rounds, bonuses),
    el("tfoot", null, row("Total", shown.view.scores.map(withMinus))),
  );
}

/** @param {Begun} saved */
export function openSheet(saved) {
  const story = el("ol.story", null, storyLines(saved));
  fill(byId("sheet-text"), scoreSheet(saved, true), el("h3", null, "This round's moves"), story);
  dialog("sheet").showModal();
  byId("sheet-text").scrollTop = 0;
}
