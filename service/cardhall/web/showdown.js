// The end of a round. The move that ends one also deals the next, so this is drawn from `last_round`.

function shownCards(view, shown) {
  const laid = shown.layoffs.map((layoff) => layoff.card);
  const melded = shown.melds.flatMap((meld) => meld.cards);
  const used = new Set(view.gin_rummy ? [...melded, ...laid] : []); // Elsewhere `cards` has only those that are left.
  const left = arranged(
    shown.cards.filter((card) => !used.has(card)),
    view,
  );
  const group = (caption, cards) =>
    cards.length > 0 &&
    spot(
      caption,
      cards.map((card) => face(card)),
      { "data-group": caption },
    );
  return [
    // In the other rummies these are only the seat's own cards of each meld, so they make one row.
    view.gin_rummy ? shown.melds.map((meld) => group("Meld", meld.cards)) : group("On the table", melded),
    group("Laid off", laid),
    group(view.gin_rummy ? "Deadwood" : "In hand", left),
  ];
}

const DETAILS = new Map([
  ["deadwood", (value) => `deadwood ${value}`],
  ["hand", (value) => `${value} in hand`],
  ["bid", (value) => `bid ${value}`],
  ["tricks", (value) => `won ${counted(value, "trick")}`],
]);

const scoreFigure = (kind, text, caption) =>
  el("div.figure", null, el(kind, null, text), el("span.caption", null, caption));

function scoreRow({ view, names, explanation, resigned }, round, seat) {
  const shown = view.last_round.seats[seat];
  const details = [...shown.details.map(({ name, value }) => !view.plugin && DETAILS.get(name)?.(value)), resigned?.[seat] && "resigned"];
  const final = view.outcome && explanation?.game?.seats[seat];
  return el(
    "div.score-row",
    { "data-seat": seat, "data-won": view.last_round.winner === seat },
    el(
      "div.scorer",
      null,
      who(names, seat),
      el("span.caption", null, details.filter(Boolean).join(" · ")),
    ),
    scoreFigure("b.points", signed(shown.points), "round"),
    scoreFigure("b.total", view.scores[seat], view.outcome ? "final" : "total"),
    el(
      "div.reckoning",
      null,
      el("div.row.small", null, shownCards(view, shown)),
      round && working(round.seats[seat], names),
      final?.terms.length > 1 && el("div.final", null, el("span.caption", null, "Final score"), working(final, names)),
    ),
  );
}

const allOf = (names, seats) => seats.map((seat, index) => [index > 0 && " and ", who(names, seat)]);

function whoResigned({ names, resigned }) {
  const seats = [...names.keys()].filter((seat) => resigned?.[seat]);
  return seats.length > 0 && el("p.why", { "data-code": "resigned" }, allOf(names, seats), " resigned.");
}

/** A game that ended in mid-round, with the scores as they stood. */
function brokenOff(scene) {
  const { view, names } = scene;
  const { places } = view.outcome;
  const row = (seat) =>
    el(
      "div.score-row.standing",
      { "data-seat": seat, "data-won": places[seat] === 1 },
      el("div.scorer", null, who(names, seat), scene.resigned?.[seat] && el("span.caption", null, "resigned")),
      scoreFigure("b.total", view.scores[seat], "final"),
    );
  return el(
    "div.showdown",
    null,
    el("div.verdict", null, gameOver(scene), whoResigned(scene)),
    el("div.score-rows", null, [...names.keys()].sort((a, b) => places[a] - places[b]).map(row)),
  );
}

/** A combo's name alone would not say whose it is. */
function headline({ view, names }) {
  const result = view.last_round;
  if (!view.sipa) return reasonName(result, view.plugin);
  return [who(names, result.winner), " won", result.reason !== "last-trick" && ` with a ${reasonName(result)}`];
}

function gameOver({ view, names }) {
  const first = names.map((_, seat) => seat).filter((seat) => view.outcome.places[seat] === 1);
  const opening = view.outcome.reason === "max-rounds" ? "Out of rounds. " : "Game over. ";
  return el(
    "div.game-over",
    null,
    opening,
    allOf(names, first),
    first.length > 1 ? " tied." : " won.",
  );
}

function showdown(scene) {
  const { view, names, explanation } = scene;
  if (!endsRound(scene.events)) return brokenOff(scene);
  const result = view.last_round;
  const round = explanation?.rounds?.find((each) => each.round === result.round);
  const trick = explanation?.tricks?.findLast((each) => each.round === result.round);
  const standing = (view.outcome && explanation?.game?.ending) || round?.next;
  const bestFirst = [...names.keys()].sort((a, b) => result.seats[b].points - result.seats[a].points);
  return el(
    "div.showdown",
    null,
    view.outcome && el("div.verdict", null, gameOver(scene), standing && why(STANDINGS, standing, names), whoResigned(scene)),
    el(
      "div",
      null,
      el("h2", null, el("span.caption", null, `Round ${result.round}`), el("span", null, headline(scene))),
      round && why(ENDINGS, round.ending, names),
    ),
    trick &&
      el(
        "div.last-trick.small",
        null,
        trickRow(
          scene,
          trick.plays.map(({ seat, card }) => [seat, card]),
          trick.winner,
        ),
        whyTrick(trick, names),
      ),
    el(
      "div.score-rows",
      null,
      bestFirst.map((seat) => scoreRow(scene, round, seat)),
    ),
    !view.outcome && standing && why(STANDINGS, standing, names),
  );
}
