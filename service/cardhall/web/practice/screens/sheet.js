// The score sheet of all rounds, and the story of this one.

const storyLines = () => sentences(game.saved.story, seatNames(), game.saved.shown.view.plugin).map((line) => el("li", null, line));

/** With `inFull`, each line says how it came about. */
function scoreSheet(inFull) {
  const { sheet, shown } = game.saved;
  const names = seatNames();
  const row = (label, values, won = () => false) =>
    el(
      "tr",
      null,
      el("th", { scope: "row" }, label),
      values.map((value, seat) => el("td", { "data-won": won(seat) }, value)),
    );
  const note = (...words) => inFull && el("tr.working", null, el("td", { colspan: names.length + 1 }, words));
  const sums = (seats) =>
    seats.map((each, seat) => each.terms.length > 1 && el("span.line", null, who(names, seat), ": ", equation(each)));
  const rounds = sheet.map(({ round, ending, seats }) => [
    row(
      round,
      seats.map(({ points }) => (points ? signed(points) : "–")),
      (seat) => seats[seat].points > 0,
    ),
    note(why(ENDINGS, ending, names), sums(seats)),
  ]);
  // A game's working starts from the rounds' points, and each later term is a bonus.
  const bonuses = (shown.explanation.game?.seats ?? []).flatMap(({ terms }, owner) =>
    terms.slice(1).map((each) => [
      row(
        capital(each.code.replace("-", " ")),
        names.map((_, seat) => (seat === owner ? signed(each.value) : "")),
      ),
      // The row above has named the bonus.
      note(capital(worded(TERMS, each, names).replace(/^\w+ bonus[,:] /, ""))),
    ]),
  );
  return el(
    "table.sheet",
    null,
    el(
      "thead",
      null,
      el(
        "tr",
        null,
        el("th", { scope: "col" }, "Round"),
        names.map((_, seat) => el("th", { scope: "col", "data-seat": seat }, who(names, seat))),
      ),
    ),
    el("tbody", null, rounds, bonuses),
    el("tfoot", null, row("Total", shown.view.scores.map(withMinus))),
  );
}

function openSheet() {
  fill(byId("sheet-text"), scoreSheet(true), el("h3", null, "This round's moves"), el("ol.story", null, storyLines()));
  byId("sheet").showModal();
  byId("sheet-text").scrollTop = 0;
}
