// What the browser keeps: the settings, and each game under its own id.

/** @import { Saved, Settings } from "../state/types" */

import { isOver } from "../state/saved.mjs";

const STORED_VERSION = 1;
const GAME_KEY = "cardhall.game.";

/**
 * Null if it is missing or damaged, if a later release wrote it, or if the browser allows no storage.
 * @param {string} key
 */
function readStored(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "");
    return stored.format_version === STORED_VERSION ? stored : null;
  } catch {
    return null;
  }
}

/**
 * False if the browser has no room, or allows no storage.
 * @type {(key: string, value: object) => boolean}
 */
function writeStored(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify({ ...value, format_version: STORED_VERSION }));
    return true;
  } catch {
    return false;
  }
}

/** @type {() => Settings} */
export const storedSettings = () => readStored("cardhall.settings") ?? {};

/** @type {(settings: Settings, changes: Settings) => boolean} */
export const remember = (settings, changes) => writeStored("cardhall.settings", Object.assign(settings, changes));

/** @type {(id: string) => Saved | null} */
export function storedGame(id) {
  const stored = readStored(GAME_KEY + id);
  // A seat that has not yet heard from its table may have been stored with no players.
  const saved = stored && { players: [], ...stored };
  if (!saved || ![saved.players, saved.waiting, saved.sheet, saved.story].every(Array.isArray)) return null;
  // One damaged game must not keep the lobby from listing the others.
  const views = [saved.shown ?? [], saved.waiting].flat().map((frame) => frame?.view);
  const isListable = views.every(
    (view) => view?.scores?.length === saved.players.length && saved.players[view.seat ?? 0],
  );
  return isListable ? saved : null;
}

/**
 * Newest first.
 * @type {() => Saved[]}
 */
export function storedGames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(GAME_KEY));
    return keys.flatMap((key) => storedGame(key.slice(GAME_KEY.length)) ?? []).sort((a, b) => b.started - a.started);
  } catch {
    return [];
  }
}

/** @param {Saved} saved */
export function forgetGame(saved) {
  if (storedGame(saved.id)) localStorage.removeItem(GAME_KEY + saved.id);
}

/**
 * False if the browser will not. If it has no room, the oldest finished games give way.
 * @type {(saved: Saved) => boolean}
 */
export function storeGame(saved) {
  if (writeStored(GAME_KEY + saved.id, saved)) return true;
  const oldest = storedGames().findLast((each) => isOver(each) && each.id !== saved.id);
  if (!oldest) return false;
  forgetGame(oldest);
  return storeGame(saved);
}

/**
 * `crypto.randomUUID` is missing from pages that come over plain HTTP.
 * @param {number} bytes
 */
export const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(given: Partial<Saved>) => Saved} */
export function newGame(given) {
  const untold = { players: [], waiting: [], tricks: [], sheet: [], story: [] };
  return {
    id: randomHex(4),
    started: Date.now(),
    hand: { by: storedSettings().handBy ?? "suit", order: [] },
    ...untold,
    ...given,
  };
}
