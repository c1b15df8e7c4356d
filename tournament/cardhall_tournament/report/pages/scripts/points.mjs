// Where a bot's points go: sums over the rounds of the games that count. Each sum is a link to its rounds.

/** @import { Child } from "#web/base/types.ts" */
/** @import { LinkParts, Listing } from "#web/viewer/types.ts" */
/** @import { Bot, Opponent, Report, Round } from "./types" */
/** @typedef {{label: Child, link: LinkParts, rounds: Round[], more?: Child}} Row `link` is the part that names it. */

import { el } from "#web/base/dom.mjs";
import { counted, whole } from "#web/base/text.mjs";
import { reasonName } from "#web/felt/words.mjs";
import { hashOf } from "#web/viewer/links.mjs";
import { roundsOf, sum } from "./figures.mjs";

// The endings that rounds.py adds to the engine's, and those in which "by" would mislead.
const ENDINGS = new Map([
  ["on-bid", "Made its bid"],
  ["over-bid", "Took more than its bid"],
  ["under-bid", "Took less than its bid"],
  ["out-by-bot", "It went out"],
  ["out-by-opponent", "An opponent went out"],
  ["undercut-by-bot", "It knocked, and was undercut"],
  ["undercut-by-opponent", "It undercut an opponent's knock"],
  ["pass-by-bot", "The stock ran out, and it passed"],
  ["pass-by-opponent", "The stock ran out, and an opponent passed"],
]);

/** @type {(report: Report, ending: string) => string} */
export function endingName(report, ending) {
  const [reason, by] = ending.split(/-by-(bot|opponent)$/);
  const isPlugin = report.games[0]?.is_plugin;
  const whom = { bot: " by this bot", opponent: " by an opponent" }[by] ?? "";
  return (!isPlugin && ENDINGS.get(ending)) || reasonName(reason, isPlugin) + whom;
}

/** @param {Row} row */
const net = (row) => sum(row.rounds.map((round) => round.won - round.lost));

/** @param {Row[]} rows */
const worstFirst = (rows) => rows.sort((a, b) => net(a) - net(b));

/** @type {(key: string, row: Row, side: "all" | "won" | "lost") => HTMLElement} */
function figure(key, { link, rounds }, side) {
  const figures = rounds.map((round) => (side === "all" ? 1 : round[side])).filter(Boolean);
  const attributes = { href: hashOf({ bot: key, ...link, rounds: side }), title: counted(figures.length, "round") };
  const shown = figures.length ? el("a", attributes, whole(sum(figures))) : el("span.soft", null, "0");
  return el("td", { "data-figure": side }, shown);
}

/** @type {(id: string, heading: string, key: string, rows: Row[], moreHeadings?: string[]) => HTMLElement} */
function pointsTable(id, heading, key, rows, moreHeadings = []) {
  const widest = Math.max(1, ...rows.map((row) => Math.abs(net(row))));
  const lines = rows.map((row) =>
    el(
      "tr",
      { "data-row": Object.values(row.link)[0] },
      el("th.left", { scope: "row" }, row.label),
      [row.more, figure(key, row, "all"), figure(key, row, "won"), figure(key, row, "lost")],
      el(
        net(row) < 0 ? "td.net.behind" : "td.net",
        null,
        el("b", null, Math.round(net(row)) > 0 && "+", whole(net(row))),
        el("span.balance", null, el("i", { style: `width: ${(50 * Math.abs(net(row))) / widest}%` })),
      ),
    ),
  );
  const headings = [...moreHeadings, "Rounds", "Points won", "Points lost"].map((text) => el("th", null, text));
  const head = el("thead", null, el("tr", null, el("th.left", null, heading), headings, el("th.net", null, "Net")));
  const attributes = { tabindex: 0, role: "region", "aria-label": `Points by ${heading.toLowerCase()}` };
  return el("div.panel.scroll.points-table", attributes, el("table.list", { id }, head, el("tbody", null, lines)));
}

/** @type {(report: Report, key: string, rounds: Round[]) => HTMLElement} */
function byEnding(report, key, rounds) {
  const rows = [...new Set(rounds.map((round) => round.ending))].map((ending) => ({
    label: endingName(report, ending),
    link: { ending },
    rounds: rounds.filter((round) => round.ending === ending),
  }));
  return pointsTable("by-ending", "How the round ended", key, worstFirst(rows));
}

/** @type {(key: string, rounds: Round[]) => HTMLElement} */
function bySeat(key, rounds) {
  const rows = [...new Set(rounds.map((round) => round.seat))]
    .sort((a, b) => a - b)
    .map((sat) => ({ label: `Seat ${sat}`, link: { sat }, rounds: rounds.filter((round) => round.seat === sat) }));
  return pointsTable("by-seat", "Seat", key, rows);
}

/** @type {(key: string, games: Listing[], opponents: Opponent[]) => HTMLElement} */
function byOpponent(key, games, opponents) {
  const rows = opponents.map(({ key: against, name, record }) => {
    const href = hashOf({ bot: key, against });
    const more = el("td.record", null, record && el("a", { href }, record.map(whole).join("\u00a0–\u00a0")));
    return { label: el("bdi.name", null, name), link: { against }, rounds: roundsOf(games, key, against), more };
  });
  return pointsTable("by-opponent", "Opponent", key, worstFirst(rows), ["Ahead, behind, tied"]);
}

/** @type {(report: Report, bot: Bot, games: number) => string} */
function whichGames({ is_ladder, unit }, bot, games) {
  const all = bot.games?.[0] ?? 0;
  if (is_ladder) return `its latest ${counted(games, "game")}`;
  if (games >= all) return `all its ${counted(games, unit)}`;
  return `the first ${counted(games, unit)} of its ${whole(all)}, in the order of their deals, which is as many as a page counts`;
}

/** @type {(report: Report, bot: Bot, games: Listing[], opponents: Opponent[]) => Child} */
export function whereThePointsGo(report, bot, games, opponents) {
  const rounds = roundsOf(games, bot.key);
  if (!rounds.length) {
    const why = games.length
      ? "it has played no whole round before a fault"
      : "none of its games is among those counted here";
    return !report.secret && el("p.note", null, `There are no points to show, since ${why}.`);
  }
  const others =
    games[0].bots.length > 2
      ? "the average of what the other seats scored, or what the one opponent did"
      : "what its opponent scored";
  return [
    el("h3", null, "Where the points go"),
    el(
      "p.note",
      { id: "sample" },
      report.unit === "round" ? "These are " : `These are ${counted(rounds.length, "round")}, from `,
      `${whichGames(report, bot, games.length)}. Points lost are ${others}. `,
      "Rounds after a fault, and bonuses at the end of a game, are left out. Each figure leads to its rounds.",
    ),
    byEnding(report, bot.key, rounds),
    byOpponent(bot.key, games, opponents),
    bySeat(bot.key, rounds),
  ];
}
