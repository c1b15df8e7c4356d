// What the cards did for each seat of a game that is over.

/** @import { Seat } from "../seats/types" */
/** @import { Saved } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { luckFigures } from "../../felt/luck.mjs";
import { ignoring } from "../seats/connect.mjs";
import { seatNames } from "../state/saved.mjs";
import { dialog } from "./dialogs.mjs";

const NONE = "Luck is worked out only for a game that all played to its end, and that was not very long.";

/**
 * It is kept with the game, which outlives its table.
 * @type {(saved: Saved, seat: Seat) => Promise<void>}
 */
export async function openLuck(saved, seat) {
  fill(byId("luck-text"), el("p", null, "Working it out…"));
  dialog("luck").showModal();
  try {
    saved.luck ??= await seat.luck().catch(ignoring("TOO_LARGE"));
  } catch (error) {
    dialog("luck").close(); // It would hide the page's word on what went wrong.
    throw error;
  }
  const { luck } = saved;
  fill(byId("luck-text"), luck?.rounds.length ? luckFigures(luck, seatNames(saved)) : el("p", null, NONE));
}
