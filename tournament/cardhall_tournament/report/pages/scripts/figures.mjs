// Which games and rounds are a bot's, and how many there are. Nothing here draws.

/** @import { Link, Listing } from "#web/viewer/types.ts" */
/** @import { Bot, Counts, Opponent, Report, Round } from "./types" */

import { showable } from "#web/viewer/games.mjs";

/** @type {Record<string, (game: Listing, seat: number) => boolean>} */
export const SHOWS = {
  all: () => true,
  won: (game, seat) => game.outcomes[seat].startsWith("won"),
  lost: (game, seat) => game.places[seat] > 1,
  faulted: (game, seat) => game.outcomes[seat] === "forfeited",
};

/** @type {(numbers: number[]) => number} */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @type {(report: Report, key: string) => string} */
export const nameOf = (report, key) => report.bots.find((bot) => bot.key === key)?.name ?? key;

/** @type {(report: Report, key: string, link: Link) => Listing[]} */
export function gamesHere(report, key, { against = key, show = "all" }) {
  const found = showable(report).filter(
    (game) => game.bots.includes(key) && game.bots.includes(against) && SHOWS[show](game, game.bots.indexOf(key)),
  );
  if (report.is_ladder) return found;
  return found.sort((a, b) => (a.deal ?? 0) - (b.deal ?? 0) || (a.stage ?? 0) - (b.stage ?? 0));
}

/**
 * Of all the bot's games, or of those with one opponent. On a ladder, of those in this page.
 * @type {(report: Report, bot: Bot, against?: string) => Counts | undefined}
 */
export function countsOf(report, bot, against) {
  const given = against ? bot.opponents?.find(([key]) => key === against)?.slice(1) : bot.games;
  if (given) {
    const [all, won, lost] = given.map(Number);
    const faulted = against && bot.faulted ? undefined : (bot.faulted ?? 0);
    // With a third seat, to finish ahead of one opponent is not to win.
    return against && report.seats > 2 ? { all, faulted } : { all, won, lost, faulted };
  }
  if (!report.is_ladder) return undefined;
  return Object.fromEntries(
    Object.keys(SHOWS).map((show) => [show, gamesHere(report, bot.key, { against, show }).length]),
  );
}

/** @type {(report: Report, bot: Bot, against: string) => Opponent["record"]} */
function recordOf(report, bot, against) {
  if (!report.is_ladder) {
    const given = bot.opponents?.find(([key]) => key === against);
    return given && [given[2], given[3], given[1] - given[2] - given[3]];
  }
  const leads = gamesHere(report, bot.key, { against }).map(({ bots, places }) =>
    Math.sign(places[bots.indexOf(against)] - places[bots.indexOf(bot.key)]),
  );
  return [1, -1, 0].map((sign) => leads.filter((lead) => lead === sign).length);
}

/** @type {(report: Report, bot: Bot, games: Listing[]) => Opponent[]} */
export function opponentsOf(report, bot, games) {
  const names = new Map(bot.opponents?.map(([key]) => [key, nameOf(report, key)]));
  for (const game of games) for (const [seat, key] of game.bots.entries()) names.set(key, game.names[seat]);
  names.delete(bot.key);
  return [...names].map(([key, name]) => ({ key, name, record: recordOf(report, bot, key) }));
}

/**
 * `lost` is what the opponent scored: the one that is named, or else their average.
 * @type {(games: Listing[], key: string, against?: string) => Round[]}
 */
export function roundsOf(games, key, against) {
  return games.flatMap((game) => {
    const seat = game.bots.indexOf(key);
    if (seat < 0 || !game.rounds || (against && !game.bots.includes(against))) return [];
    return game.rounds.map(([number, move, endings, points]) => {
      const others = points.filter((_, other) => (against ? game.bots[other] === against : other !== seat));
      return { game, seat, number, move, ending: endings[seat], won: points[seat], lost: sum(others) / others.length };
    });
  });
}

/**
 * The rounds behind a figure, which a link names by `against`, `ending`, `sat` and `rounds`. The weightiest are first.
 * @type {(games: Listing[], key: string, link: Link) => Round[]}
 */
export function roundsBehind(games, key, { against, ending, sat, rounds: side }) {
  /** @param {Round} round */
  const weight = (round) => (side === "won" || side === "lost" ? round[side] : round.lost - round.won);
  return roundsOf(games, key, against)
    .filter((round) => (!ending || round.ending === ending) && (!sat || String(round.seat) === sat))
    .filter((round) => side === "all" || weight(round))
    .sort((a, b) => weight(b) - weight(a));
}
