// Unpacks the frames that frames.py wrote, into the stops that the viewer steps through.

/** @import { Event, View } from "../base/wire" */
/** @import { Scene } from "../felt/types" */
/** @import { Backstage, Link, Listing, Replay, Stop } from "./types" */
/** @typedef {[common: View, part: object, backstage: Backstage]} Frame */

import { endsRound, splitAtDeal } from "../felt/reading.mjs";

/** @type {(base64: string) => Promise<Frame[]>} */
function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * A stop for each move. A move that ends a round has two: its scoring, and then the next deal.
 * @type {(game: Listing) => Promise<Stop[]>}
 */
export async function stopsOf(game) {
  const frames = await inflate(game.frames ?? "");
  const stops = [];
  let [common, part, backstage] = frames[0];
  const field = game.is_plugin ? "plugin" : common.game.replace("-", "_");
  for (const changes of frames) {
    common = { ...common, ...changes[0] };
    part = { ...part, ...changes[1] };
    backstage = { ...backstage, ...changes[2] };
    const stop = { view: { ...common, [field]: part }, backstage, move: common.step, round: common.round };
    const [played, dealt] = splitAtDeal(backstage.events);
    const round = (endsRound(played) && common.last_round?.round) || common.round;
    if (played.length || !dealt.length) stops.push({ ...stop, round, isDeal: false });
    if (dealt.length) stops.push({ ...stop, isDeal: true });
  }
  // The engine has dealt the next round, which this record does not play.
  return game.only_round && stops.at(-1)?.isDeal ? stops.slice(0, -1) : stops;
}

/** @type {(replay: Replay, seat: number | null) => boolean} */
export const isOpen = (replay, seat) => replay.seat === null || replay.seat === seat;

/** @type {(replay: Replay, stop: Stop) => Event[]} */
export function eventsAt(replay, { backstage, isDeal }) {
  const events = (isOpen(replay, backstage.mover) && backstage.own_events) || backstage.events;
  return splitAtDeal(events)[isDeal ? 1 : 0];
}

/**
 * After a fault the house has the seat, and the moves are no longer the bot's.
 * @type {(game: Listing, stop: Stop) => string[]}
 */
export const namesAt = (game, stop) =>
  game.names.map((name, seat) =>
    game.faults.some((fault) => fault.seat === seat && fault.move < stop.move) ? `house for ${name}` : name,
  );

/** @type {(replay: Replay) => Scene} */
export function sceneOf(replay) {
  const stop = replay.stops[replay.at];
  const { view, backstage } = stop;
  const names = namesAt(replay.game, stop);
  const held = backstage.held.filter(({ seat }) => isOpen(replay, seat ?? null));
  return {
    view,
    explanation: backstage.explanation,
    sentences: backstage.sentences,
    names,
    near: replay.seat ?? 0,
    hands: names.map((_, seat) => (isOpen(replay, seat) ? backstage[`hand_${seat}`] : undefined)),
    held: names.map((_, seat) => held.find((each) => each.seat === seat)?.move),
    events: eventsAt(replay, stop),
  };
}

/** @type {(replay: Replay, round: number) => number} */
export const dealOf = ({ stops }, round) => stops.findIndex((stop) => stop.round === round);

/**
 * The index of the nearest deal or scoring in a direction, or one beyond the game's ends.
 * @type {(replay: Replay, direction: 1 | -1) => number}
 */
export function nextEdge(replay, direction) {
  for (let index = replay.at + direction; ; index += direction) {
    const stop = replay.stops[index];
    if (!stop || stop.isDeal || endsRound(eventsAt(replay, stop))) return index;
  }
}

/**
 * The index of the stop that a link names, or -1.
 * @type {(replay: Replay, link: Link) => number}
 */
export function stopNamed(replay, link) {
  const { game, stops } = replay;
  if (link.move) return stops.findIndex((stop) => stop.move === Number(link.move));
  if (link.round) return dealOf(replay, Number(link.round));
  if (!link.fault) return 0;
  // The table that the bot was asked about: if the move before ended a round, that is the new deal.
  const fault = game.faults.find((each) => each.seat === Number(link.fault));
  return stops.findLastIndex((stop) => stop.move === fault?.move);
}
