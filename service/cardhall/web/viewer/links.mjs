// Where a page stands is kept in its address. The viewer's part is #game=ID&move=N, or &round=N, and &seat=N.

/** @import { Link, LinkParts, Replay, Stop } from "./types" */

const VIEWER_KEYS = ["game", "move", "round", "fault", "seat"];

/** @type {(hash: string) => Link} */
export const linkIn = (hash) =>
  Object.fromEntries([...new URLSearchParams(hash.slice(1))].filter(([, value]) => value));

/** @type {(link: LinkParts) => string} */
export function hashOf(link) {
  const given = Object.entries(link).filter(([, value]) => value != null);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * The part of a link that is not the viewer's, such as which bot's page is open.
 * @type {(link: Link) => Link}
 */
export const aroundViewer = (link) =>
  Object.fromEntries(Object.entries(link).filter(([key]) => !VIEWER_KEYS.includes(key)));

/** @type {(replay: Replay, where: LinkParts) => string} */
export const linkWithin = ({ game, seat }, where) =>
  hashOf({ ...aroundViewer(linkIn(location.hash)), game: game.id, ...where, seat });

/** @type {(replay: Replay, stop: Stop) => string} */
export const linkTo = (replay, stop) => linkWithin(replay, stop.isDeal ? { round: stop.round } : { move: stop.move });
