// The games that a page holds, and those that it can fetch.

/** @import { Library, LinkParts, Listing } from "./types" */

import { byId } from "../base/dom.mjs";
import { isolated } from "../base/text.mjs";
import { hashOf } from "./links.mjs";

/** @type {(sent: Listing) => Listing} */
function complete(sent) {
  const defaults = { names: sent.bots, scores: [], places: [], outcomes: [], faults: [], marks: [] };
  return { ...defaults, ...sent };
}

/** @type {<Data extends Library>() => Data} */
export function readLibrary() {
  const data = JSON.parse(byId("page-data").textContent);
  return { ...data, games: data.games.map(complete) };
}

/** @param {Library} library */
export const isServed = (library) => library.source != null;

/** @type {(library: Library, game: Listing) => boolean} */
export const canShow = (library, game) => isServed(library) || Boolean(game.frames ?? game.address);

/** @param {Library} library */
export const showable = (library) => library.games.filter((game) => canShow(library, game));

/** @type {(game: Listing, move: number) => boolean} */
export const reaches = ({ shown }, move) => !shown || (shown[0] <= move && move <= shown[1]);

/** @type {(address: string) => Promise<Listing[]>} */
async function fetchGames(address) {
  const response = await fetch(address).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok || !answer) throw new Error(answer?.problem ?? "the server did not answer");
  return answer.map(complete);
}

/** @type {(library: Library, question: string, query: LinkParts) => Promise<Listing[]>} */
export const ask = (library, question, query) => fetchGames(`${library.source}${question}?${hashOf(query).slice(1)}`);

/**
 * The game with its frames, and the games on the same cards.
 * @type {(library: Library, id: string, known?: Listing) => Promise<{game: Listing, seatings: Listing[]}>}
 */
export async function fetchGame(library, id, known = library.games.find((each) => each.id === id)) {
  if (known?.frames) {
    return { game: known, seatings: library.games.filter((each) => each.cards === known.cards && each.frames) };
  }
  if (!isServed(library) && !known?.address) throw new Error("this page does not hold it");
  const found = await (known?.address ? fetchGames(known.address) : ask(library, "game", { id }));
  return { game: found[0], seatings: [...found].sort((a, b) => a.id.localeCompare(b.id)) };
}

/** @param {Listing} game */
export const dealName = ({ stage = 1, deal }) => `${stage > 1 ? `Stage ${stage}, deal` : "Deal"} ${deal}`;

/** @type {(game: Listing, index: number) => string} */
export function gameLabel(game, index) {
  const where = game.deal ? dealName(game) : `${index + 1}. ${game.game}`;
  // After a forfeit the scores are partly the house's, and may favour the bot that lost.
  const figures = game.faults.length ? game.outcomes : game.scores;
  const sides = game.names.map((name, seat) => [isolated(name), figures[seat]].join(" ").trim());
  return [where, sides.join(" – "), game.only_round && `round ${game.only_round} alone`].filter(Boolean).join(" · ");
}
