import assert from "node:assert/strict";
import { test } from "node:test";
import { gamesHere, roundsBehind, roundsOf } from "#report/figures.mjs";
import { aroundViewer, hashOf, linkIn } from "#web/viewer/links.mjs";

const game = (deal, bots, places, rounds) => {
  const outcomes = places.map((place) => (place === 1 ? "won" : "lost"));
  return { deal, stage: 1, bots, places, outcomes, rounds, frames: "held" };
};
const GAMES = [
  game(2, ["a", "b", "c"], [1, 2, 3], [[1, 9, ["gin", "x", "x"], [30, 0, 10]]]),
  game(1, ["c", "a", "d"], [1, 2, 3], [[1, 5, ["x", "out", "x"], [40, 0, 20]]]),
];

test("points lost are the named opponent's, or else the others' average", () => {
  const figures = (against) => roundsOf(GAMES, "a", against).map(({ won, lost }) => `${won}-${lost}`);
  assert.deepEqual([figures(), figures("c"), figures("b")], [["30-5", "0-30"], ["30-10", "0-40"], ["30-0"]]);
});

test("a figure leads to its rounds, the weightiest first", () => {
  const moves = (link) => roundsBehind(GAMES, "a", link).map(({ move }) => move);
  assert.deepEqual(moves({ rounds: "all" }), [5, 9]);
  assert.deepEqual(moves({ rounds: "won" }), [9]);
  assert.deepEqual(moves({ rounds: "lost", sat: "0" }), [9]);
  assert.deepEqual(moves({ rounds: "all", ending: "out" }), [5]);
});

test("a bot's games are filtered, and in the order of their deals", () => {
  const deals = (link) => gamesHere({ games: GAMES }, "a", link).map(({ deal }) => deal);
  assert.deepEqual([deals({}), deals({ show: "won" }), deals({ against: "d" })], [[1, 2], [2], [1]]);
});

test("any name survives a link, and the viewer's part can be taken out", () => {
  const hash = hashOf({ bot: "a&b=#c é", game: "1", move: 0, seat: null });
  assert.deepEqual(linkIn(hash), { bot: "a&b=#c é", game: "1", move: "0" });
  assert.deepEqual(aroundViewer(linkIn(hash)), { bot: "a&b=#c é" });
});
