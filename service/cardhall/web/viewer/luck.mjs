// Draws what the cards did for each seat: round by round, and where they mattered most.

/** @import { Child } from "../base/types" */
/** @import { Luck, Replay } from "./types" */

import { byId, el, fill } from "../base/dom.mjs";
import { signed } from "../base/text.mjs";
import { withCards } from "../felt/cards.mjs";
import { who } from "../felt/words.mjs";
import { reaches } from "./games.mjs";
import { linkWithin } from "./links.mjs";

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

/** @type {(replay: Replay, stroke: Luck["strokes"][number]) => HTMLElement} */
function strokeItem(replay, { round, move, card, luck }) {
  const seat = luck.indexOf(Math.max(...luck));
  const what = card ? [withCards(card), ` at move ${move}`] : `The deal of round ${round}`;
  const href = linkWithin(replay, card ? { move } : { round });
  const link = reaches(replay.game, move) ? el("a", { href }, what) : what;
  return el("li", null, link, ` was worth ${percent(luck[seat])} to `, who(replay.game.names, seat), ".");
}

/**
 * Seen as one seat, it would give away later cards until the end.
 * @param {Replay} replay
 */
export function drawLuck(replay) {
  const { luck, names } = replay.game;
  byId("luck").hidden = !luck || (replay.seat !== null && replay.at < replay.stops.length - 1);
  if (!luck) return;
  const totals = names.map((_, seat) => luck.rounds.reduce((sum, [, each]) => sum + each[seat], 0));
  const heads = names.map((_, seat) => el("th", { scope: "col" }, who(names, seat)));
  const table = el(
    "table",
    null,
    el("thead", null, el("tr", null, el("th", { scope: "col" }, "Round"), heads)),
    el(
      "tbody",
      null,
      luck.rounds.map(([number, each]) => row(number, each)),
    ),
    el("tfoot", null, row("All", totals)),
  );
  const strokes = el(
    "ol",
    null,
    luck.strokes.map((stroke) => strokeItem(replay, stroke)),
  );
  fill(byId("luck-figures"), strokes, el("div", { tabindex: 0 }, table));
}
