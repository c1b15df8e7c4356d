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

function scoreRow({ view, names, explanation }, round, seat) {
  const shown = view.last_round.seats[seat];
  const details = shown.details.filter(({ name }) => ["deadwood", "hand", "bid", "tricks"].includes(name));
  const final = view.outcome && explanation?.game?.seats[seat];
  const figure = (kind, text, caption) =>
    el("div.figure", null, el(kind, null, text), el("span.caption", null, caption));
  return el(
    "div.score-row",
    { "data-seat": seat, "data-won": view.last_round.winner === seat },
    el(
      "div.scorer",
      null,
      who(names, seat),
      el("span.caption", null, details.map(({ name, value }) => `${name} ${value}`).join(" · ")),
    ),
    figure("b.points", signed(shown.points), "round"),
    figure("b.total", view.scores[seat], view.outcome ? "final" : "total"),
    el(
      "div.reckoning",
      null,
      el("div.row.small", null, shownCards(view, shown)),
      round && working(round.seats[seat], names),
      final?.terms.length > 1 && el("div.final", null, el("span.caption", null, "Final score"), working(final, names)),
    ),
  );
}

function gameOver({ view, names }) {
  const first = names.map((_, seat) => seat).filter((seat) => view.outcome.places[seat] === 1);
  const opening = { "max-rounds": "Out of rounds. ", resigned: "The game was given up. " }[view.outcome.reason];
  return el(
    "div.game-over",
    null,
    opening ?? "Game over. ",
    first.map((seat, index) => [index > 0 && " and ", who(names, seat)]),
    first.length > 1 ? " tied." : " won.",
  );
}

function showdown(scene) {
  const { view, names, explanation } = scene;
  if (!endsRound(scene.events)) return el("div.showdown", null, gameOver(scene));
  const result = view.last_round;
  const round = explanation?.rounds?.find((each) => each.round === result.round);
  const trick = explanation?.tricks?.findLast((each) => each.round === result.round);
  const standing = (view.outcome && explanation?.game?.ending) || round?.next;
  const bestFirst = [...names.keys()].sort((a, b) => result.seats[b].points - result.seats[a].points);
  return el(
    "div.showdown",
    null,
    view.outcome && el("div.verdict", null, gameOver(scene), standing && why(STANDINGS, standing, names)),
    el(
      "div",
      null,
      el("h2", null, el("span.caption", null, `Round ${result.round}`), el("span", null, reasonName(result))),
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
