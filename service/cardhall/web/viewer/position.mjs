// Saves a position, for `cardhall check-bot --positions` and `cardhall transcript`.

/** @import { Mark, Replay } from "./types" */
import { el } from "../base/dom.mjs";

/** @type {(replay: Replay, made: number, fields: {seat?: number, best: string[], avoid: string[]}) => void} */
function save({ game, stops }, made, fields) {
  const { record } = stops[0].backstage;
  const text = JSON.stringify({ ...fields, ...record, moves: record.moves.slice(0, made) }, null, 2);
  const href = URL.createObjectURL(new Blob([`${text}\n`], { type: "application/json" }));
  el("a", { href, download: `${game.id.replace(/[^\w-]/g, "_")}-move-${made + 1}.json` }).click();
  URL.revokeObjectURL(href);
}

/**
 * Who is to move at the table on the screen: if it is seen as one seat, only that one.
 * @type {(replay: Replay) => number | undefined}
 */
export function seatToMove({ game, stops, at, seat }) {
  const acting = game.only_round && stops[at].move === game.moves ? [] : stops[at].view.acting_seats;
  return acting.find((each) => each === (seat ?? each));
}

/** @param {Replay} replay */
export function saveShown(replay) {
  const seat = seatToMove(replay);
  if (seat !== undefined) save(replay, replay.stops[replay.at].move, { seat, best: [], avoid: [] });
}

/**
 * The table just before a move that a review has marked, as a test that the bot avoids it.
 * @type {(replay: Replay, mark: Mark) => void}
 */
export const saveMarked = (replay, { move_index, seat, move }) =>
  save(replay, move_index, { seat, best: [], avoid: [move] });
