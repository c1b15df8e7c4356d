// The panel with the game's luck, whose deals and draws lead to their moves.

/** @import { Stroke } from "../base/wire" */
/** @import { Replay } from "./types" */

import { byId, fill } from "../base/dom.mjs";
import { luckFigures } from "../felt/luck.mjs";
import { reaches } from "./games.mjs";
import { linkWithin } from "./links.mjs";

/**
 * Seen as one seat, it would give away later cards until the end.
 * @param {Replay} replay
 */
export function drawLuck(replay) {
  const { luck, names } = replay.game;
  byId("luck").hidden = !luck?.rounds.length || (replay.seat !== null && replay.at < replay.stops.length - 1);
  /** @param {Stroke} stroke */
  const linkTo = ({ round, move, card }) =>
    reaches(replay.game, move) ? linkWithin(replay, card ? { move } : { round }) : undefined;
  if (luck) fill(byId("luck-figures"), luckFigures(luck, names, linkTo));
}
