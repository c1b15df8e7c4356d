// An example bot for all five games, with no dependencies. It melds greedily, and bids by the odds.
// It needs no randomness, so it has no use for bot_seed.


const ACE_LOW = "A23456789TJQK";
const rank = (card) => ACE_LOW.indexOf(card[0]);
const value = (card) => Math.min(rank(card) + 1, 10);
const strength = (card) => (rank(card) + 12) % 13;
const cardOf = (move) => move.slice(-2);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
const without = (cards, card) => cards.filter((other) => other !== card);

const outsideSets = (cards) => cards.filter((card) => cards.filter((c) => c[0] === card[0]).length < 3);

function outsideRuns(cards) {
  return cards.filter((card) => {
    const holds = (offset) => cards.includes(ACE_LOW[rank(card) + offset] + card[1]);
    return ![-2, -1, 0].some((low) => holds(low) && holds(low + 1) && holds(low + 2));
  });
}

// Runs first or sets first, whichever leaves less. That is nearly always the best there is.
function looseCards(hand) {
  const choices = [outsideSets(outsideRuns(hand)), outsideRuns(outsideSets(hand))];
  return least(choices, (cards) => sum(cards.map(value)));
}

// Deadwood, with a discount for cards that need only one more to make a meld.
function burden(hand) {
  const loose = looseCards(hand);
  const near = (a, b) => a[0] === b[0] || (a[1] === b[1] && Math.abs(rank(a) - rank(b)) === 1);
  const hopeful = (card) => without(loose, card).some((other) => near(card, other));
  return sum(loose.map((card) => value(card) * (hopeful(card) ? 0.6 : 1)));
}

function rummy({ hand }, table, legal) {
  if (table.phase !== "discard") {
    const upcard = table.discards.at(-1);
    const wishes = looseCards([...hand, upcard]).includes(upcard) ? ["draw", "pass"] : ["take", "draw"];
    return wishes.find((move) => legal.includes(move));
  }
  const plays = legal.filter((move) => /^(big-gin|meld|layoff)/.test(move));
  if (plays.length) return least(plays, (move) => -move.length);
  const knocks = legal.filter((move) => move.startsWith("knock"));
  return least(knocks.length ? knocks : legal, (move) => burden(without(hand, cardOf(move))));
}

// Only the last trick scores, so it spends its low cards first.
function sipa(_view, _table, legal) {
  return least(legal, (move) => strength(cardOf(move)));
}

function syncd({ hand, seat }, table, legal) {
  const isTrump = (card) => card[1] === table.trump_card[1];
  const odds = (card) => (isTrump(card) ? 0.2 + 0.8 * (strength(card) / 12) ** 3 : 0.7 * (strength(card) / 12) ** 6);
  if (table.phase === "bid") return `bid ${Math.round(sum(hand.map(odds)))}`;
  const { lead } = table;
  const canWin = (card) => (card[1] === lead[1] ? strength(card) > strength(lead) : isTrump(card));
  const wantsTrick = table.tricks_won[seat] < table.bids[seat];
  // The strongest card that does what it wants, or else the weakest of all.
  const fitting = legal.filter((move) => canWin(cardOf(move)) === wantsTrick);
  if (fitting.length) return least(fitting, (move) => -odds(cardOf(move)));
  return least(legal, (move) => odds(cardOf(move)));
}

const STRATEGIES = { gin_rummy: rummy, rummy, rummy_500: rummy, sipa, syncd };

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { id, type, view, legal } = JSON.parse(line);
    if (id === undefined) return;
    const game = type === "act" && view.game.replace("-", "_");
    console.log(JSON.stringify(game ? { id, move: STRATEGIES[game](view, view[game], legal) } : { id }));
  });
