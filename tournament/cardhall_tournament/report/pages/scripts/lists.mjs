// The list on a bot's page: its games, or the rounds behind one of its figures.

/** @import { Child } from "#web/base/types.ts" */
/** @import { Link, Listing } from "#web/viewer/types.ts" */
/** @import { Bot, Opponent, Report } from "./types" */
/**
 * @typedef {object} List
 * @property {Child} heading
 * @property {string[]} columns
 * @property {(skip: number) => Promise<{game: Listing, row: HTMLElement}[]>} next Gives a page, after so many rows.
 * @property {(listed: number) => Child} about
 */

import { el, joined, option } from "#web/base/dom.mjs";
import { capital, counted, whole } from "#web/base/text.mjs";
import { ask, canShow, dealName, isServed, reaches } from "#web/viewer/games.mjs";
import { hashOf } from "#web/viewer/links.mjs";
import { countsOf, gamesHere, nameOf, roundsBehind, SHOWS } from "./figures.mjs";
import { endingName } from "./points.mjs";

export const A_PAGE = 50; // As many as the server sends at once.

/** @type {(report: Report, link: Link, game: Listing, where: {round?: number, move?: number, fault?: number}, cells: Child) => HTMLElement} */
function listRow(report, link, game, { round = game.only_round, move, fault }, cells) {
  const seat = game.bots.indexOf(link.bot ?? "");
  const others = game.names.filter((_, other) => other !== seat).map((name) => el("bdi.name", null, name));
  const place = [report.is_ladder ? game.id : dealName(game), round && `round ${round}`, `seat ${seat}`];
  return el(
    "tr",
    { "data-game": game.id },
    el("th.left", { scope: "row" }, joined(others, ", "), el("div.note", null, place.filter(Boolean).join(", "))),
    cells,
    el("td", null, el("a.watch", { href: hashOf({ ...link, game: game.id, move, fault, seat }) }, "Watch")),
  );
}

/** @type {(report: Report, link: Link, game: Listing, seat: number) => HTMLElement} */
function gameRow(report, link, game, seat) {
  const fault = game.faults.find((each) => each.seat === seat);
  const scores = [el("b", null, game.scores[seat]), game.scores.map((score, other) => other !== seat && ` – ${score}`)];
  return listRow(report, link, game, { fault: fault && seat }, [
    el(fault ? "td.result.bad" : "td.result", null, game.outcomes[seat], fault && el("div.note", null, fault.deed)),
    el(game.bots.length > 2 ? "td.scores" : "td", null, game.faults.length ? "–" : scores),
  ]);
}

/**
 * Says how much of a list a file holds.
 * @type {(report: Report, held: number, all: number | undefined, noun: string) => Child}
 */
function heldOf(report, held, all, noun) {
  if (report.secret) return "The games stay secret until the league is finished.";
  if (all === 0 && !held) return "There are none.";
  if (isServed(report)) return all == null ? !held && "There are none." : `${counted(Math.max(all, held), noun)}.`;
  if (all != null && held >= all) return `${counted(held, noun)}.`;
  const part = all == null ? `${held} of these ${noun}s` : `${held} of the ${counted(all, noun)}`;
  const how = report.home
    ? "Whoever has the run's folder can open all of them with "
    : "You can open all of them with ";
  return [`This file holds ${part}. ${how}`, el("code", null, "cardhall view"), "."];
}

/** @type {(report: Report, bot: Bot, link: Link, opponents: Opponent[]) => HTMLElement} */
function filters(report, bot, { against, show = "all" }, opponents) {
  const counts = countsOf(report, bot, against);
  const chips = Object.keys(SHOWS).map((name) => {
    const href = hashOf({ bot: bot.key, against, show: name });
    const count = counts?.[name] != null && el("span", null, whole(counts[name]));
    return el("a", { href, "aria-current": name === show && "true", "data-key": name }, capital(name), count);
  });
  const choices = [...opponents].sort((a, b) => a.name.localeCompare(b.name)).map(({ key, name }) => option(key, name));
  if (against && !opponents.some(({ key }) => key === against)) choices.push(option(against, nameOf(report, against)));
  const chooser = el("select", { id: "against", "data-key": "against" }, option("", "Any opponent"), choices);
  chooser.value = against ?? "";
  chooser.onchange = () => location.assign(hashOf({ bot: bot.key, against: chooser.value || null, show }));
  return el("div.bar", null, el("label", null, "Against", chooser), el("div.chips", { id: "show" }, chips));
}

/** @type {(report: Report, bot: Bot, link: Link, opponents: Opponent[]) => List} */
export function gamesList(report, bot, link, opponents) {
  const all = countsOf(report, bot, link.against)?.[link.show ?? "all"];
  const here = gamesHere(report, bot.key, link);
  return {
    heading: [el("h3", null, `Its ${report.unit}s`), filters(report, bot, link, opponents)],
    columns: ["Result", report.unit === "round" ? "Points" : "Score"],
    async next(skip) {
      const isAsked = isServed(report) && !report.secret;
      const games = isAsked ? await ask(report, "games", { ...link, skip }) : here.slice(skip, skip + A_PAGE);
      return games.map((game) => ({ game, row: gameRow(report, link, game, game.bots.indexOf(bot.key)) }));
    },
    about: (listed) => heldOf(report, isServed(report) ? listed : here.length, all, report.unit),
  };
}

/** @type {(report: Report, bot: Bot, link: Link, games: Listing[]) => List} */
export function roundsList(report, bot, link, games) {
  const all = roundsBehind(games, bot.key, link);
  const held = all.filter(({ game, move }) => canShow(report, game) && reaches(game, move));
  return {
    heading: el(
      "h3",
      null,
      link.rounds === "all" ? "Its rounds" : `The rounds in which it ${link.rounds} points`,
      link.ending && `: ${endingName(report, link.ending)}`,
      link.against && [" against ", el("bdi", null, nameOf(report, link.against))],
      link.sat && ` in seat ${link.sat}`,
    ),
    columns: ["Ending", "Points"],
    next: async (skip) =>
      held.slice(skip, skip + A_PAGE).map(({ game, number, move, ending, won, lost }) => {
        const points = el("td", null, el("b", null, whole(won)), ` – ${whole(lost)}`);
        const cells = [el("td.result", null, endingName(report, ending)), points];
        return { game, row: listRow(report, link, game, { round: number, move }, cells) };
      }),
    about: () => [
      heldOf(report, held.length, all.length, "round"),
      link.rounds === "all" ? " The worst come first. " : " The largest come first. ",
      el("a", { href: hashOf({ bot: bot.key, show: "all" }) }, `Show its ${report.unit}s instead.`),
    ],
  };
}
