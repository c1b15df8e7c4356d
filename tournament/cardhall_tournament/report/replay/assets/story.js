// What the viewer says beside the table: the list of moves, forfeits, a review's marks, and who won.

/** The names for a stop. After a fault the house has the seat, and the moves are no longer the bot's. */
function namesAt(game, stop) {
  const isHouse = (seat) => game.faults.some((fault) => fault.seat === seat && fault.move < stop.move);
  return game.names.map((name, seat) => (isHouse(seat) ? `house for ${name}` : name));
}

const forfeit = (game, fault) => [who(game.names, fault.seat), ` ${fault.deed}, and so forfeited the game`];

/** The league's result, where it is not what the cards say. */
function resultByForfeit(game) {
  const among = (test) => game.names.map((_, seat) => seat).filter(test);
  const list = (seats) => seats.map((seat, index) => [index > 0 && " and ", who(game.names, seat)]);
  const forfeited = among((seat) => game.outcomes[seat] === "forfeited");
  const first = among((seat) => game.places[seat] === 1 && !forfeited.includes(seat));
  if (!first.length) return "Every seat forfeited, so nobody won.";
  return [list(first), ` ${game.outcomes[first[0]]}. `, list(forfeited), " forfeited, and the house played on."];
}

/** A warning if the moves no longer give the stored scores. record_file.py has the same rule. */
function otherResult(game, last) {
  const [{ scores, outcome }] = last.fields;
  const isWhole = last.move === game.moves && !game.only_round && (outcome || game.is_plugin);
  if (!isWhole || game.scores.every((score, seat) => score === scores[seat])) return null;
  const both = `This game was stored with the scores ${game.scores.join(", ")}, but its moves now give ${scores.join(", ")}.`;
  return el("p.alert.other-result", null, `${both} The rules or the record have changed since it was played.`);
}

/** The engine explains who won at cards, which after a forfeit is not who won. */
const withoutWinner = ({ rounds, game, ...rest }) => ({
  ...rest,
  rounds: rounds.map((round) => ({ ...round, next: null })),
  game: { ...game, ending: null },
});

const points = (cost) => `${cost.toFixed(1)} points`;

function advice({ move, better, taken, then, cost }) {
  const moves = [`${better} ${taken}`.trim(), ...then].join(", then ");
  const isKnockTooSoon = move.startsWith("knock") && better.startsWith("discard");
  return ["The expert's advice: ", withCards(moves), isKnockTooSoon && " and do not knock", ` (better by ${points(cost)})`];
}

const marksAt = (game, stop, isOpen) =>
  stop.isDeal ? [] : game.marks.filter((mark) => mark.move_index === stop.move - 1 && isOpen(mark.seat));

function storyLine(game, stop, isOpen) {
  const faults = stop.isDeal ? [] : game.faults.filter((fault) => fault.move === stop.move - 1);
  return [
    faults.map((fault) => el("span.line.forfeit", null, forfeit(game, fault))),
    sentences(eventsAt(stop, isOpen), namesAt(game, stop), game.is_plugin),
    marksAt(game, stop, isOpen).map((mark) => el("span.line.mark", null, advice(mark))),
  ];
}

/** `linkWith` makes a link within this game. A seat hears of another's fault only once it has happened. */
function remarks(game, stop, isOpen, linkWith) {
  const jump = (where, text) => el("a", { href: linkWith(where) }, text);
  const faults = game.faults.filter((fault) => isOpen(fault.seat) || fault.move < stop.move);
  const marks = game.marks.filter((mark) => isOpen(mark.seat) && holdsMove(game, mark.move_index + 1));
  const costliest = marks.sort((a, b) => b.cost - a.cost).slice(0, 5);
  return [
    marksAt(game, stop, isOpen).map((mark) => el("p.opinion", null, advice(mark), ".")),
    faults.map((fault) =>
      el(
        "p.alert",
        null,
        jump({ fault: fault.seat }, fault.move ? `After move ${fault.move}` : "Before the first move"),
        ", ",
        forfeit(game, fault),
        ". From there on, house:simple plays the seat.",
      ),
    ),
    game.only_round && el("p.note.one-round", null, "This record is one round, and not a whole game."),
    game.shown &&
      el("p.note", null, `This long game is shown from move ${game.shown[0]} to ${game.shown[1]}. Its record has them all.`),
    marks.length > 0 &&
      el(
        "p.note.costliest",
        null,
        "The costliest decisions: ",
        costliest.map(({ move_index: index, cost }, at) => [at > 0 && ", ", jump({ move: index + 1 }, `move ${index + 1}`), ` (${points(cost)})`]),
        `. ${PAGE.opinion}`,
      ),
  ];
}

function gameLabel(game, index) {
  const where = game.deal ? dealName(game) : `${index + 1}. ${game.game}`;
  // After a forfeit the scores are partly the house's, and may favour the bot that lost.
  const figure = (seat) => (game.faults.length ? game.outcomes[seat] : game.scores[seat]);
  const sides = game.names.map((name, seat) => [`\u2068${name}\u2069`, figure(seat)].join(" ").trim());
  return [where, sides.join(" – "), game.only_round && `round ${game.only_round} alone`].filter(Boolean).join(" · ");
}
