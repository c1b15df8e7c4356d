// Where a bot's points go: sums over the rounds of the games that count. Each sum is a link to its rounds.

// The endings that rounds.py adds to the engine's, and those in which "by" would mislead.
const ENDINGS = {
  "on-bid": "Made its bid",
  "over-bid": "Took more than its bid",
  "under-bid": "Took less than its bid",
  "out-by-bot": "It went out",
  "out-by-opponent": "An opponent went out",
  "undercut-by-bot": "It knocked, and was undercut",
  "undercut-by-opponent": "It undercut an opponent's knock",
  "pass-by-bot": "The stock ran out, and it passed",
  "pass-by-opponent": "The stock ran out, and an opponent passed",
};

function endingName(ending) {
  const [reason, by] = ending.split(/-by-(bot|opponent)$/);
  const isPlugin = GAMES[0]?.is_plugin;
  return (!isPlugin && ENDINGS[ending]) || reasonName({ reason }, isPlugin) + ({ bot: " by this bot", opponent: " by an opponent" }[by] ?? "");
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const whole = (number) => Math.round(number).toLocaleString("en").replace(/^-0$/, "0").replace("-", "−");
const withSign = (number) => (Math.round(number) > 0 ? "+" : "") + whole(number);

/** The bot's rounds. `lost` is what the opponent scored: the one that is named, or else their average. */
function roundsOf(games, key, against) {
  return games.flatMap((game) => {
    const seat = game.bots.indexOf(key);
    if (seat < 0 || !game.rounds || (against && !game.bots.includes(against))) return [];
    return game.rounds.map(([number, move, endings, points]) => {
      const others = points.filter((_, other) => (against ? game.bots[other] === against : other !== seat));
      return { game, seat, number, move, ending: endings[seat], won: points[seat], lost: sum(others) / others.length };
    });
  });
}

/** The rounds behind a figure, which a link names by `against`, `ending`, `sat` and `rounds`. */
function roundsBehind(games, link) {
  return roundsOf(games, link.bot, link.against).filter(
    (round) =>
      (!link.ending || round.ending === link.ending) &&
      (!link.sat || String(round.seat) === link.sat) &&
      (link.rounds === "all" || round[link.rounds]),
  );
}

/** Each row has a `label`, the part of a link that names it, its `rounds`, and perhaps `more` cells. */
function pointsTable(id, heading, key, rows, moreHeadings = []) {
  const net = ({ rounds }) => sum(rounds.map((round) => round.won - round.lost));
  const widest = Math.max(1, ...rows.map((row) => Math.abs(net(row))));
  const figure = ({ link, rounds }, side) => {
    const behind = side === "all" ? rounds : rounds.filter((round) => round[side]);
    const text = whole(side === "all" ? rounds.length : sum(behind.map((round) => round[side])));
    const attributes = { href: hashOf({ bot: key, ...link, rounds: side }), title: plural(behind.length, "round") };
    return el("td", { "data-figure": side }, behind.length ? el("a", attributes, text) : el("span.soft", null, "0"));
  };
  const line = (row) =>
    el(
      "tr",
      { "data-row": Object.values(row.link)[0] },
      el("th.left", { scope: "row" }, row.label),
      row.more,
      ["all", "won", "lost"].map((side) => figure(row, side)),
      el(
        net(row) < 0 ? "td.net.behind" : "td.net",
        null,
        el("b", null, withSign(net(row))),
        el("span.balance", null, el("i", { style: `width: ${(50 * Math.abs(net(row))) / widest}%` })),
      ),
    );
  const headings = [...moreHeadings, "Rounds", "Points won", "Points lost"].map((text) => el("th", null, text));
  const head = el("thead", null, el("tr", null, el("th.left", null, heading), headings, el("th.net", null, "Net")));
  const table = el("table.list", { id }, head, el("tbody", null, rows.map(line)));
  return el("div.panel.scroll.points-table", { tabindex: 0, role: "region", "aria-label": `Points by ${heading.toLowerCase()}` }, table);
}

function groupsOf(rounds, field) {
  const values = [...new Set(rounds.map((round) => round[field]))];
  return values.map((value) => [value, rounds.filter((round) => round[field] === value)]);
}

const worstFirst = (rows) => {
  const net = (row) => sum(row.rounds.map((round) => round.won - round.lost));
  return rows.sort((a, b) => net(a) - net(b));
};

function byEnding(key, rounds) {
  const rows = groupsOf(rounds, "ending").map(([ending, own]) => ({ label: endingName(ending), link: { ending }, rounds: own }));
  return pointsTable("by-ending", "How the round ended", key, worstFirst(rows));
}

function bySeat(key, rounds) {
  const groups = groupsOf(rounds, "seat").sort(([a], [b]) => a - b);
  const rows = groups.map(([sat, own]) => ({ label: `Seat ${sat}`, link: { sat }, rounds: own }));
  return pointsTable("by-seat", "Seat", key, rows);
}

/** `opponents` has for each its key and name, and the games won and lost with it at the table. */
function byOpponent(key, games, opponents) {
  const rows = opponents.map(({ key: against, name, counts }) => {
    const count = (show) => counts && (counts[show] ? el("a", { href: hashOf({ bot: key, against, show }) }, whole(counts[show])) : "0");
    return {
      label: el("bdi.name", null, name),
      link: { against },
      rounds: roundsOf(games, key, against),
      more: el("td.record", null, counts && [count("won"), " – ", count("lost")]),
    };
  });
  return pointsTable("by-opponent", "Opponent", key, worstFirst(rows), [`${PAGE.unit === "round" ? "Rounds" : "Games"} won – lost`]);
}
