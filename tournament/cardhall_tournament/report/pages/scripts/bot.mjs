// A bot's page, at #bot=KEY. Its list of games is filtered by &against=KEY and &show=won, lost or faulted.
// With &rounds=… the list has the rounds behind one of its figures instead.

/** @import { Child } from "#web/base/types.ts" */
/** @import { Link, Listing } from "#web/viewer/types.ts" */
/** @import { Viewer } from "#web/viewer/viewer.mjs" */
/** @import { List } from "./lists.mjs" */
/** @import { Bot, Report } from "./types" */

import { byId, el, fill, find, findAll, say } from "#web/base/dom.mjs";
import { counted, messageOf } from "#web/base/text.mjs";
import { withCards } from "#web/felt/cards.mjs";
import { startViewer } from "#web/viewer/controls.mjs";
import { ask, canShow, isServed, reaches, readLibrary, showable } from "#web/viewer/games.mjs";
import { aroundViewer, hashOf, linkIn } from "#web/viewer/links.mjs";
import { advice } from "#web/viewer/story.mjs";
import { opponentsOf, SHOWS } from "./figures.mjs";
import { A_PAGE, gamesList, roundsList } from "./lists.mjs";
import { whereThePointsGo } from "./points.mjs";

/** @type {(report: Report, bot: Bot) => Child} */
function reviewOf(report, { key, review, was_reviewed }) {
  if (!review && was_reviewed) {
    const again = [el("code", null, "cardhall review"), " reviews this one."];
    return el("p.note", { id: "old-review" }, "Only another version of this bot has been reviewed. ", again);
  }
  if (!review?.rounds) return null;
  const lines = review.costliest.map((mark) => {
    const move = mark.move_index + 1;
    const game = report.games.find(({ id }) => id === mark.game_id);
    const opens = isServed(report) || (game && canShow(report, game) && reaches(game, move));
    const href = hashOf({ bot: key, game: mark.game_id, move, seat: mark.seat });
    const where = !opens && [" Open it with ", el("code", null, "cardhall view"), "."];
    return el(
      "li",
      null,
      el(opens ? "a" : "span", opens ? { href } : null, withCards(mark.move)),
      ". ",
      advice(mark),
      ".",
      where,
    );
  });
  const version = review.version ? `version ${review.version.slice(0, 8)}` : "a version that was not recorded";
  const costly = review.kinds.filter((kind) => kind.cost > 0);
  const kinds = costly.map((kind, index) => `${index ? ", " : ": "}${kind.kind} ${kind.cost_per_round.toFixed(2)}`);
  const cost = `its decisions cost ${review.cost_per_round.toFixed(2)} points a round`;
  return [
    el("h3", null, "Its costliest decisions"),
    el("p.note", null, report.opinion),
    el("p", null, `In ${counted(review.games, report.unit)} of ${version}, ${cost}`, kinds, "."),
    el("ol", { id: "costliest" }, lines),
  ];
}

/** @param {unknown} error */
function showProblem(error) {
  const problem = el("p.alert", { role: "alert" }, `This bot's page cannot be shown: ${messageOf(error)}.`);
  fill(byId("bot"), problem, el("p", null, el("a", { href: "#standings" }, "Go back.")));
}

/**
 * Draws a list a page at a time. The viewer offers the games that are listed.
 * @type {(list: List, viewer: Viewer) => Promise<{drawn: Child, games: Set<Listing>}>}
 */
async function paged({ heading, columns, next, about }, viewer) {
  const head = el(
    "tr",
    null,
    el("th.left", null, "Against"),
    [...columns, "Replay"].map((text) => el("th", null, text)),
  );
  const rows = el("tbody");
  const table = el(
    "div.panel.scroll.short",
    null,
    el("table.list", { id: "bot-games" }, el("thead", null, head), rows),
  );
  const note = el("p.note", { id: "bot-count" });
  const more = el("button", { onclick: () => showMore().catch(showProblem) }, "Show more");
  const games = new Set();
  async function showMore() {
    more.hidden = true;
    const page = await next(rows.children.length);
    for (const { game, row } of page) {
      games.add(game);
      rows.append(row);
    }
    table.hidden = !games.size;
    more.hidden = page.length < A_PAGE;
    fill(note, about(rows.children.length));
    if (table.isConnected) viewer.offer([...games]);
  }
  await showMore();
  return { drawn: [heading, note, table, el("div.bar", null, more)], games };
}

/** @type {(report: Report, viewer: Viewer) => void} */
function startBotPages(report, viewer) {
  /** @type {Map<string, Listing[]>} For each bot, the games whose rounds count. */
  const countedGames = new Map();
  let drawnHash = "";

  /** @param {string} key */
  async function countedFor(key) {
    if (!isServed(report) || report.secret)
      return report.games.filter((game) => game.rounds && game.bots.includes(key));
    const games = countedGames.get(key) ?? (await ask(report, "points", { bot: key }));
    countedGames.set(key, games);
    return games;
  }

  /** @param {Link} link */
  async function drawBot(link) {
    const bot = report.bots.find(({ key }) => key === link.bot);
    if (!bot?.has_page) throw new Error("this page has no such bot");
    if (!Object.hasOwn(SHOWS, link.show ?? "all")) throw new Error("it has no such list of games");
    const games = await countedFor(bot.key);
    const opponents = opponentsOf(report, bot, games);
    const wanted = link.rounds ? roundsList(report, bot, link, games) : gamesList(report, bot, link, opponents);
    const list = await paged(wanted, viewer);
    if (drawnHash !== hashOf(link)) return;
    fill(
      byId("bot"),
      el("h2", null, el("bdi", null, bot.name)),
      el("p.overview", null, bot.standing, bot.faults && [" · ", el("a.bad", { href: "#faults" }, bot.faults)]),
      whereThePointsGo(report, bot, games, opponents),
      reviewOf(report, bot),
      el("div", { id: "bot-list" }, list.drawn),
    );
    viewer.offer([...list.games]);
  }

  /** A bot's page takes the place of the run's, except on an entrant's own page, which has both. */
  async function followAddress() {
    const asked = linkIn(location.hash);
    /** @type {Link} */
    const link = { bot: report.home ?? undefined, ...aroundViewer(asked) };
    const isAlone = Boolean(link.bot) && !report.home;
    for (const part of findAll(".whole-run")) part.hidden = isAlone;
    byId("bot").hidden = !link.bot;
    byId("replays").hidden = isAlone && !asked.game;
    if (!asked.bot && !asked.game) document.getElementById(location.hash.slice(1))?.scrollIntoView();
    if (drawnHash === hashOf(link)) return;
    drawnHash = hashOf(link);
    if (!link.bot) return viewer.offer(showable(report));
    await drawBot(link).catch(showProblem);
    if (asked.game) {
      byId("viewer").scrollIntoView();
      viewer.revealOpinion();
    } else if (link.show || link.against || link.rounds) find("#bot-list")?.scrollIntoView({ block: "nearest" });
    else if (asked.bot) scrollTo(0, 0);
  }

  addEventListener("hashchange", followAddress);
  followAddress();
}

/** Starts the viewer and the bots' pages, as far as this page has them. */
export function startGames() {
  if (!find("#page-data")) return;
  try {
    /** @type {Report} */
    const report = readLibrary();
    const viewer = startViewer(report);
    if (report.bots) startBotPages(report, viewer);
  } catch (error) {
    say(byId("lost"), `The games of this page cannot be read: ${messageOf(error)}`);
  }
}
