// Draws what the cards did for each seat: round by round, and where they mattered most.

/** @import { Child } from "../base/types" */
/** @import { Luck, Stroke } from "../base/wire" */

import { el } from "../base/dom.mjs";
import { signed } from "../base/text.mjs";
import { withCards } from "./cards.mjs";
import { who } from "./words.mjs";

const MEANING =
  "Each figure is how far the cards moved a seat's chance of finishing ahead of an opponent, in percentage points, against all that might have come.";

/** @param {number} share */
const percent = (share) => `${signed(Math.round(100 * share) || 0)}%`;

/** @type {(label: Child, luck: number[]) => HTMLElement} */
const row = (label, luck) =>
  el(
    "tr",
    null,
    el("th", { scope: "row" }, label),
    luck.map((each) => el("td", null, percent(each))),
  );

/** @type {(stroke: Stroke, names: string[], href: string | undefined) => HTMLElement} */
function strokeItem({ round, move, card, luck }, names, href) {
  const seat = luck.indexOf(Math.max(...luck));
  const what = card ? [withCards(card), ` in round ${round}, at move ${move}`] : `The deal of round ${round}`;
  const worth = [card && ",", ` was worth ${percent(luck[seat])} to `, who(names, seat), "."];
  return el("li", null, href ? el("a", { href }, what) : what, worth);
}

/** @type {(luck: Luck, names: string[], linkTo?: (stroke: Stroke) => string | undefined) => HTMLElement} */
export function luckFigures({ rounds, strokes }, names, linkTo) {
  const totals = names.map((_, seat) => rounds.reduce((sum, { luck }) => sum + luck[seat], 0));
  const heads = names.map((_, seat) => el("th", { scope: "col" }, who(names, seat)));
  const table = el(
    "table",
    null,
    el("thead", null, el("tr", null, el("th", { scope: "col" }, "Round"), heads)),
    el(
      "tbody",
      null,
      rounds.map(({ round, luck }) => row(round, luck)),
    ),
    el("tfoot", null, row("All", totals)),
  );
  const telling = strokes.filter(({ luck }) => Math.round(100 * Math.max(...luck)));
  const items = telling.map((stroke) => strokeItem(stroke, names, linkTo?.(stroke)));
  const figures = [el("p.note", null, MEANING), el("ol", null, items), el("div", { tabindex: 0 }, table)];
  return el("div.luck", null, figures);
}
