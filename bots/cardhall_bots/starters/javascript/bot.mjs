// A Cardhall bot. Log with console.error.
import { createInterface } from "node:readline";

// CHANGE THIS FUNCTION. It returns one of the legal moves, each of which is a text.
// `turn` also has `events`, all that happened since your last move, and `time_ms`.
function choose(turn, random) {
  const { view, legal } = turn;
  const hand = view.hand; // Like ["AC", "7H", "TS"].
  const table = view[view.game.replaceAll("-", "_")]; // This game's own part of the view.

  // FOR gin-rummy rummy rummy-500
  if (legal.includes("take") && neighbours(table.discards.at(-1), hand) >= 2) return "take";
  for (const verb of ["big-gin", "knock", "meld", "layoff", "draw", "pass"]) {
    const found = legal.find((move) => move.startsWith(verb));
    if (found) return found;
  }
  if (legal[0].startsWith("discard")) {
    // The highest of the loneliest cards.
    const worth = (move) => 13 * neighbours(move.slice(-2), hand) - rank(move.slice(-2));
    return legal.reduce((best, move) => (worth(move) < worth(best) ? move : best));
  }
  // END
  // FOR sipa
  if (view.game === "sipa") {
    // Only the last trick counts, so keep the highest card for it.
    const height = (move) => "789TJQKA".indexOf(move.at(-2));
    return legal.reduce((best, move) => (height(move) < height(best) ? move : best));
  }
  // END
  // FOR syncd
  if (view.game === "syncd" && table.phase === "bid") {
    // Bid one trick for each trump.
    return `bid ${hand.filter((card) => card[1] === table.trump_card[1]).length}`;
  }
  // END
  return legal[Math.floor(random() * legal.length)];
}

// FOR gin-rummy rummy rummy-500
const rank = (card) => "A23456789TJQK".indexOf(card[0]);

// How many cards of the hand have the same rank, or are next to it in its suit.
function neighbours(card, hand) {
  return hand.filter((other) => Math.abs(rank(other) - rank(card)) === (other[1] === card[1] ? 1 : 0)).length;
}

// END
// Like Math.random, which cannot be seeded and so would make games unrepeatable.
function seeded(state) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

let random = seeded(0);
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const { type, id } = message;
  if (type === "start") random = seeded(message.bot_seed);
  else if (type === "act") console.log(JSON.stringify({ id, move: choose(message, random) }));
  else if (id !== undefined) console.log(JSON.stringify({ id }));
}
