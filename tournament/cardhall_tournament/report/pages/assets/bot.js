// A bot's page, at #bot=KEY. Its list of games is filtered by &against=KEY and &show=won, lost or faulted.
// With &rounds=… the list has the rounds behind one of its figures instead.

const BOTS = new Map(PAGE.bots.map((bot) => [bot.key, { opponents: [], ...bot }]));
const A_PAGE = 50; // As many as the server sends at once.
const SHOWS = {
  all: () => true,
  won: (game, seat) => game.outcomes[seat].startsWith("won"),
  lost: (game, seat) => game.places[seat] > 1,
  faulted: (game, seat) => game.outcomes[seat] === "forfeited",
};
const countedGames = new Map(); // For each bot, the promise of the games whose rounds count.
let drawn = null; // The link whose page is drawn.

const inDealOrder = (a, b) => a.deal - b.deal || a.stage - b.stage;
const nameOf = (key) => BOTS.get(key)?.name ?? key;
const othersIn = (game, seat) =>
  game.names.filter((_, other) => other !== seat).map((name, index) => [index > 0 && ", ", el("bdi.name", null, name)]);

function countedFor(key) {
  const here = async () => GAMES.filter((game) => game.rounds && game.bots.includes(key));
  if (!countedGames.has(key)) countedGames.set(key, IS_SERVED && !PAGE.secret ? ask("points", { bot: key }) : here());
  return countedGames.get(key);
}

/** Played, won and lost: all the bot's games, or those with one opponent. On a ladder, those of this page. */
function countsOf(bot, against) {
  const given = against ? bot.opponents.find(([key]) => key === against)?.slice(1) : bot.games;
  if (given) return { all: given[0], won: given[1], lost: given[2], faulted: against && bot.faulted ? null : bot.faulted ?? 0 };
  if (!PAGE.is_ladder) return null;
  return Object.fromEntries(Object.keys(SHOWS).map((show) => [show, gamesHere({ bot: bot.key, against, show }).length]));
}

function opponentsOf(bot, games) {
  const met = games.flatMap((game) => game.bots.map((key, seat) => [key, game.names[seat]]));
  const names = new Map([...bot.opponents.map(([key]) => [key, nameOf(key)]), ...met]);
  names.delete(bot.key);
  return [...names].map(([key, name]) => ({ key, name, counts: countsOf(bot, key) }));
}

function gamesHere({ bot, against, show = "all" }) {
  const matches = (game) => game.bots.includes(bot) && game.bots.includes(against ?? bot) && SHOWS[show](game, game.bots.indexOf(bot));
  const found = GAMES.filter((game) => canShow(game) && matches(game));
  return PAGE.is_ladder ? found : found.sort(inDealOrder);
}

function listTable(headings, rows) {
  const head = el("tr", null, headings.map((text, index) => el(index ? "th" : "th.left", null, text)));
  return el("div.panel.scroll.short", null, el("table.list", { id: "bot-games" }, el("thead", null, head), el("tbody", null, rows)));
}

function listRow(link, game, seat, where, cells) {
  const round = where.round ?? game.only_round;
  const place = [PAGE.is_ladder ? game.id : dealName(game), round && `round ${round}`, `seat ${seat}`];
  const href = hashOf({ ...link, game: game.id, move: where.move, fault: where.fault, seat });
  return el(
    "tr",
    { "data-game": game.id },
    el("th.left", { scope: "row" }, othersIn(game, seat), el("div.note", null, place.filter(Boolean).join(", "))),
    cells,
    el("td", null, el("a.watch", { href }, "Watch")),
  );
}

function gameRow(link, game) {
  const seat = game.bots.indexOf(link.bot);
  const fault = game.faults.find((each) => each.seat === seat);
  const scores = [el("b", null, game.scores[seat]), game.scores.map((score, other) => other !== seat && ` – ${score}`)];
  return listRow(link, game, seat, { fault: fault && seat }, [
    el(fault ? "td.result.bad" : "td.result", null, game.outcomes[seat], fault && el("div.note", null, fault.deed)),
    el(game.bots.length > 2 ? "td.scores" : "td", null, game.faults.length ? "–" : scores),
  ]);
}

/** Shows a list a page at a time. `next(skip)` gives the items after so many, and `about` describes them. */
async function pagedList(headings, next, row, about, gameOf) {
  const [items, table, note] = [[], listTable(headings, []), el("p.note", { id: "bot-count" })];
  const more = el("button", { onclick: () => showMore().catch(showProblem) }, "Show more");
  async function showMore() {
    more.hidden = true;
    const page = await next(items.length);
    items.push(...page);
    table.querySelector("tbody").append(...page.map(row));
    [table.hidden, more.hidden] = [!items.length, page.length < A_PAGE];
    fill(note, about(items.length));
    if (table.isConnected) offerThese();
  }
  const offerThese = () => offer([...new Set(items.map(gameOf))]);
  await showMore();
  return [[note, table, el("div.bar", null, more)], offerThese];
}

/** Says how much of a list a file holds. */
function heldOf(held, all, noun) {
  if (PAGE.secret) return "The games stay secret until the league is finished.";
  if (all === 0 && !held) return "There are none.";
  if (IS_SERVED) return all == null ? !held && "There are none." : `${plural(Math.max(all, held), noun)}.`;
  if (all != null && held >= all) return `${plural(held, noun)}.`;
  const part = all == null ? `${held} of these ${noun}s` : `${held} of the ${plural(all, noun)}`;
  const how = PAGE.home ? "Whoever has the run's folder can open all of them with " : "You can open all of them with ";
  return [`This file holds ${part}. ${how}`, el("code", null, "cardhall view"), "."];
}

async function gamesList(bot, link, opponents) {
  const { against, show = "all" } = link;
  const counts = countsOf(bot, against);
  const here = gamesHere(link);
  const next = (skip) => (IS_SERVED && !PAGE.secret ? ask("games", { ...link, skip }) : here.slice(skip, skip + A_PAGE));
  const about = (listed) => heldOf(IS_SERVED ? listed : here.length, counts?.[show], PAGE.unit);
  const [list, offerThese] = await pagedList(["Against", "Result", PAGE.unit === "round" ? "Points" : "Score", "Replay"], next, (game) => gameRow(link, game), about, (game) => game);
  const chip = (name) =>
    el(
      "a",
      { href: hashOf({ bot: bot.key, against, show: name }), "aria-current": name === show && "true", "data-key": name },
      name[0].toUpperCase() + name.slice(1),
      counts?.[name] != null && el("span", null, whole(counts[name])),
    );
  const onchange = ({ target }) => (location.hash = hashOf({ bot: bot.key, against: target.value || null, show }));
  const choices = [...opponents].sort((a, b) => a.name.localeCompare(b.name)).map(({ key, name }) => option(key, name));
  if (against && !opponents.some(({ key }) => key === against)) choices.push(option(against, nameOf(against)));
  const chooser = el("select", { id: "against", "data-key": "against", onchange }, option("", "Any opponent"), choices);
  chooser.value = against ?? "";
  const filters = el("div.bar", null, el("label", null, "Against", chooser), el("div.chips", { id: "show" }, Object.keys(SHOWS).map(chip)));
  return [[el("h3", null, `Its ${PAGE.unit}s`), filters, list], offerThese];
}

async function roundsList(bot, link, games) {
  const weight = (round) => (link.rounds === "all" ? round.lost - round.won : round[link.rounds]);
  const all = roundsBehind(games, link).sort((a, b) => weight(b) - weight(a));
  const held = all.filter((round) => holdsMove(round.game, round.move));
  const row = ({ game, seat, number, move, ending, won, lost }) =>
    listRow(link, game, seat, { round: number, move }, [
      el("td.result", null, endingName(ending)),
      el("td", null, el("b", null, whole(won)), ` – ${whole(lost)}`),
    ]);
  const about = () => [
    heldOf(held.length, all.length, "round"),
    link.rounds === "all" ? " The worst come first. " : " The largest come first. ",
    el("a", { href: hashOf({ bot: bot.key, show: "all" }) }, `Show its ${PAGE.unit}s instead.`),
  ];
  const next = (skip) => held.slice(skip, skip + A_PAGE);
  const [list, offerThese] = await pagedList(["Against", "Ending", "Points", "Replay"], next, row, about, (round) => round.game);
  const title = [
    link.rounds === "all" ? "Its rounds" : `The rounds in which it ${link.rounds} points`,
    link.ending && `: ${endingName(link.ending)}`,
    link.against && [" against ", el("bdi", null, nameOf(link.against))],
    link.sat && ` in seat ${link.sat}`,
  ];
  return [[el("h3", null, title), list], offerThese];
}

function whereThePointsGo(bot, games, opponents) {
  const rounds = roundsOf(games, bot.key);
  if (!rounds.length) {
    const why = games.length ? "it has played no whole round before a fault" : "none of its games is among those counted here";
    return !PAGE.secret && el("p.note", null, `There are no points to show, since ${why}.`);
  }
  const all = bot.games?.[0] ?? 0;
  const first = `the first ${plural(games.length, PAGE.unit)} of its ${whole(all)}, in the order of their deals, which is as many as a page counts`;
  const which = PAGE.is_ladder ? `its latest ${plural(games.length, "game")}` : games.length < all ? first : `all its ${plural(games.length, PAGE.unit)}`;
  const others = games[0].bots.length > 2 ? "the average of what the other seats scored, or what the one opponent did" : "what its opponent scored";
  return [
    el("h3", null, "Where the points go"),
    el(
      "p.note",
      { id: "sample" },
      PAGE.unit === "round" ? "These are " : `These are ${plural(rounds.length, "round")}, from `,
      `${which}. Points lost are ${others}. `,
      "Rounds after a fault, and bonuses at the end of a game, are left out. Each figure leads to its rounds.",
    ),
    byEnding(bot.key, rounds),
    byOpponent(bot.key, games, opponents),
    bySeat(bot.key, rounds),
  ];
}

function reviewOf({ key, review }) {
  if (!review?.rounds) return null;
  const costly = review.kinds.filter((kind) => kind.cost > 0);
  const line = (mark) => {
    const href = hashOf({ bot: key, game: mark.game_id, move: mark.move_index + 1, seat: mark.seat });
    return el("li", null, el("a", { href }, withCards(mark.move)), ". ", advice(mark), ".");
  };
  const kinds = costly.map((kind, index) => `${index ? ", " : ": "}${kind.kind} ${kind.cost_per_round.toFixed(2)}`);
  return [
    el("h3", null, "Its costliest decisions"),
    el("p.note", null, PAGE.opinion),
    el("p", null, `In ${plural(review.games, PAGE.unit)}, its decisions cost ${review.cost_per_round.toFixed(2)} points a round`, kinds, "."),
    el("ol", { id: "costliest" }, review.costliest.map(line)),
  ];
}

function showProblem(error) {
  countedGames.clear();
  fill(byId("bot"), el("p.alert", { role: "alert" }, `This bot's page cannot be shown: ${error.message}.`));
}

async function drawBot(link) {
  const bot = BOTS.get(link.bot);
  if (!bot?.has_page) throw new Error("this page has no such bot");
  if (!Object.hasOwn(SHOWS, link.show ?? "all")) throw new Error("it has no such list of games");
  const games = await countedFor(bot.key);
  const opponents = opponentsOf(bot, games);
  const [list, offerThese] = await (link.rounds ? roundsList(bot, link, games) : gamesList(bot, link, opponents));
  if (drawn !== hashOf(link)) return;
  fill(
    byId("bot"),
    el("h2", null, el("bdi", null, bot.name)),
    el("p.overview", null, bot.standing, bot.faults && [" · ", el("a.bad", { href: "#faults" }, bot.faults)]),
    whereThePointsGo(bot, games, opponents),
    reviewOf(bot),
    el("div", { id: "bot-list" }, list),
  );
  offerThese();
}

/** A bot's page takes the place of the run's, except on an entrant's own page, which has both. */
async function showPage() {
  const { game: named, bot: asked } = currentLink();
  const link = { bot: PAGE.home, ...aroundViewer() };
  const isAlone = Boolean(link.bot) && !PAGE.home;
  for (const part of document.querySelectorAll(".whole-run")) part.hidden = isAlone;
  byId("bot").hidden = !link.bot;
  byId("replays").hidden = isAlone && !named;
  if (!asked && !named) byId(location.hash.slice(1))?.scrollIntoView();
  if (drawn === (drawn = hashOf(link))) return;
  if (!link.bot) return offer(GAMES.filter(canShow));
  await drawBot(link).catch(showProblem);
  const list = (link.show || link.against || link.rounds) && byId("bot-list");
  if (named) {
    byId("viewer").scrollIntoView();
    revealOpinion();
  } else if (list) list.scrollIntoView({ block: "nearest" });
  else if (asked) scrollTo(0, 0);
}

addEventListener("hashchange", showPage);
showPage();
