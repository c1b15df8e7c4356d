// The engine's explanations as sentences. Each table gives the words for its codes, from the details of
// a reason or term and `by` or `whose`, the player whom it is about. A code that is new here is shown by its own name.

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const ordinal = (place) => ["first", "second", "third", "fourth", "fifth"][place - 1] ?? place;

const ENDINGS = {
  "round-over": ({ by }) => (by ? [by, " ended the round."] : "The round was played out."),
  knock: ({ by, deadwood, defender_deadwood }) => [
    by,
    ` knocked with ${deadwood} deadwood, against ${defender_deadwood}.`,
  ],
  undercut: ({ by, deadwood, defender_deadwood }) => [
    by,
    ` knocked with ${deadwood} deadwood, but the other hand had only ${defender_deadwood}: an undercut.`,
  ],
  gin: ({ by }) => [by, " knocked with no deadwood, which is gin."],
  "big-gin": ({ by }) => [by, " had all eleven cards in melds."],
  out: ({ by }) => [by, " went out."],
  "going-rummy": ({ by }) => [by, " went out in a single turn."],
  pass: ({ by }) => [by, " passed when the stock was empty."],
  "stock-low": ({ stock_size }) => `Nobody knocked before the stock was down to ${counted(stock_size, "card")}.`,
  "stock-spent": ({ reshuffles }) =>
    `Nobody went out before the stock ran out, after ${counted(reshuffles, "reshuffle")}.`,
  "max-turns": ({ max_turns }) => `The round reached its limit of ${counted(max_turns, "turn")}.`,
  "stock-or-turns": () => "The stock or the turns ran out.",
  "last-trick": ({ by }) => [by, " won the last trick, and with it the round."],
  "closest-bid": ({ by, miss }) => [
    by,
    miss ? ` came closest to the bid, and missed by ${miss}.` : " made the bid exactly.",
  ],
  "tied-bids": ({ miss }) =>
    miss ? `Several players came closest, and missed by ${miss}.` : "Several players made their bids exactly.",
};

const TERMS = {
  "round-score": ({ details }) => ["for the round", details.map(({ name, value }) => ` · ${spaced(name)} ${value}`)],
  deadwood: ({ whose, laid_off }) => [whose, " deadwood", laid_off > 0 && `, with ${counted(laid_off, "card")} laid off`],
  "gin-bonus": () => "bonus for gin",
  "big-gin-bonus": () => "bonus for Big Gin",
  "undercut-bonus": () => "bonus for the undercut",
  "spades-double": () => "as the first upcard was a spade",
  hand: ({ whose }) => ["still in ", whose, " hand"],
  "going-rummy": () => "for going rummy",
  melded: () => "on the table",
  "last-trick": () => "for the last trick",
  sevens: ({ sevens, each }) => `for finishing on sevens: ${sevens} at ${each} each`,
  sublime: ({ bars }) => `Sublime, for ${bars} bars`,
  nice: ({ bars }) => `Nice, for ${bars} bars`,
  good: ({ bars }) => `Good, for ${bars} bars`,
  "combo-breaker": () => "Combo breaker, for losing every trick before it",
  players: () => "for the number of players",
  place: ({ value, miss }) => `for ${ordinal(value)} place, with a miss of ${miss}`,
  "lost-round": () => "Only the round's winner scores.",
  "void-round": () => "Nobody scores.",
  "lost-last-trick": ({ tricks }) =>
    tricks ? `Won ${counted(tricks, "trick")}, but only the last one scores.` : "Won no trick.",
  "round-points": () => "from the rounds",
  "shutout-bonus": () => "shutout bonus, for winning every round",
  "game-bonus": () => "game bonus, for reaching the target",
  "line-bonus": ({ rounds, each }) => `line bonus: ${counted(rounds, "round")} won, at ${each} each`,
};

/** Why the game goes on, or why it is over. */
const STANDINGS = {
  "below-limit": ({ target }) => `Nobody has lost ${target} yet, so the game goes on.`,
  "tied-at-limit": () => "The lead is shared, so the game goes on until somebody is ahead alone.",
  limit: ({ by, target }) => ["The limit of ", target, " lost points is reached, and ", by, " has lost the fewest."],
  "below-target": ({ target }) => `Nobody has ${target} yet, so the game goes on.`,
  "tied-at-target": ({ score }) => `The lead is shared at ${score}, so the game goes on until somebody is ahead alone.`,
  target: ({ by, score, target }) => [by, ` reached ${score}, in a game to ${target}.`],
  "target-before-bonuses": ({ by, target }) => [by, ` reached ${target} first, which wins whatever the bonuses add.`],
  "max-rounds": ({ max_rounds }) => `The game was limited to ${counted(max_rounds, "round")}.`,
};

const TRICK_REASONS = {
  "highest-of-suit": "the highest card of the suit that was led",
  "only-of-suit": "the only card of the suit that was led",
  "only-trump": "the only trump",
  "highest-trump": "the highest trump",
};

function worded(table, { code, seat, cards, value, details }, names) {
  const facts = Object.fromEntries(details.map((detail) => [detail.name, detail.value]));
  const by = seat != null && names && who(names, seat);
  const whose = by && (names[seat] === "You" ? "your" : [by, "’s"]);
  return table[code]?.({ ...facts, details, cards, value, by, whose }) ?? code;
}

const why = (table, reason, names) => el("p.why", { "data-code": reason.code }, worded(table, reason, names));

function whyTrick({ code, card, winner }, names) {
  const by = winner == null ? "The Center" : who(names, winner);
  return el("p.why", { "data-code": code }, by, " won with ", mention(card), `, ${TRICK_REASONS[code] ?? code}.`);
}

const OPERATORS = { "+": "+", "-": "−", "*": "×" };

/** Such as "30 − 10 = 20". The terms apply in turn, so a sum that is multiplied gets brackets. */
function equation({ terms, points }) {
  const step = (text, { operator, value }, at) => {
    if (at === 0) return `${operator === "-" ? "−" : ""}${value}`;
    return `${operator === "*" && at > 1 ? `(${text})` : text} ${OPERATORS[operator]} ${value}`;
  };
  return el("b.equation", null, `${terms.reduce(step, "")} = ${withMinus(points)}`);
}

/** A score's sum, and what each of its figures is for. */
function working(score, names) {
  const isNothing = score.terms.length === 1 && !score.points && score.terms[0].code !== "round-points";
  const line = (each, at) => {
    const figure =
      !isNothing && el("b", null, (at > 0 || each.operator !== "+") && `${OPERATORS[each.operator]} `, each.value);
    return el("p.why", { "data-code": each.code }, figure, el("span", null, worded(TERMS, each, names)));
  };
  return el("div.working", null, score.terms.length > 1 && equation(score), score.terms.map(line));
}
