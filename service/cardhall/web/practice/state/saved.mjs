// Questions about a stored game.

/** @import { Player } from "../../base/wire" */
/** @import { Begun, Frame, Saved } from "./types" */

import { endsRound } from "../../felt/reading.mjs";

/**
 * @param {Saved} saved
 * @returns {saved is Begun}
 */
export const hasBegun = (saved) => Boolean(saved.shown);

/** @type {(saved: Begun) => Frame} */
export const latestFrame = (saved) => saved.waiting.at(-1) ?? saved.shown;

/** @type {(saved: Saved) => number | undefined} */
export const latestStep = (saved) => (hasBegun(saved) ? latestFrame(saved).view.step : undefined);

/** @param {Frame} frame */
export const isScoring = (frame) => endsRound(frame.events);

/** @param {Saved} saved */
export const isOver = (saved) => Boolean(saved.shown?.view.outcome);

/** @param {Begun} saved */
export const isPlaying = ({ shown, players }) => shown.view.seat != null && !players[shown.view.seat].resigned;

/** @param {Player} player */
export const isAwaited = (player) => !player.bot && !player.joined;

/** @param {Player} player */
export const isAway = (player) => player.joined && player.connected === false && !player.resigned;

/** @type {(saved: Saved) => string} */
export const gameOf = ({ shown, table }) => shown?.view.game ?? table?.game ?? "";

/** @type {(saved: Saved) => number | undefined} */
export const ownSeat = ({ shown, table }) => (shown ? shown.view.seat : table?.seat);

/**
 * The moves that the player may make now.
 * @type {(saved: Begun) => string[]}
 */
export const legalMoves = (saved) => (isPlaying(saved) && !saved.waiting.length ? saved.shown.legal : []);

/**
 * The same for names that look the same.
 * @param {string} name
 */
const look = (name) =>
  name
    .normalize("NFKC")
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();

/**
 * By seat. Where a name would pass for another, the seat's number goes first, since a long name loses its end.
 * @type {(saved: Saved) => string[]}
 */
export function seatNames(saved) {
  const { players } = saved;
  const bots = players.filter((player) => player.bot);
  const own = ownSeat(saved);
  const names = players.map((player, seat) => {
    if (seat === own) return "You";
    if (player.bot) return bots.length > 1 ? `Bot ${"ABCDEFGH"[bots.indexOf(player)]}` : "Bot";
    return look(player.name) ? player.name : `${player.joined ? "Player" : "Empty seat"} ${seat + 1}`;
  });
  return names.map((name, seat) => {
    if (seat === own || players[seat].bot) return name;
    const others = names.filter((_, other) => other !== seat).map(look);
    const isTaken = ["you", ...others].includes(look(name)) || /^(\d:|bot[a-h]?$)/.test(look(name));
    return isTaken ? `${seat + 1}: ${name}` : name;
  });
}
