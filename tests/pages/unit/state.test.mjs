import assert from "node:assert/strict";
import { test } from "node:test";
import { LETTERS } from "#web/practice/play/keyboard.mjs";
import { newGame, storedGames, storeGame } from "#web/practice/seats/storage.mjs";
import { hasGoneBack } from "#web/practice/seats/table.mjs";
import { advance, skipsToEnd, stay, takeNews } from "#web/practice/state/frames.mjs";
import { handLayout, heldCards, idsOf } from "#web/practice/state/hand.mjs";
import { movesWithSelected, toggled, whyUseless } from "#web/practice/state/moves.mjs";
import { legalMoves, seatNames } from "#web/practice/state/saved.mjs";

const person = (name, more) => ({ name, bot: "", joined: true, resigned: false, timeouts: 0, ...more });
const event = (step, kind) => ({ step, kind, cards: [] });
const seen = (step, events = [], view = {}, legal = []) => ({
  view: { step, seat: 0, round: 1, scores: [0, 0], hand: [], ...view },
  events,
  legal,
});
const kinds = (events) => events.map(({ kind }) => kind).join(" ");

function begun(observation = seen(0, [event(0, "deal")]), seats = [person("Ann"), person("Bob")]) {
  const saved = newGame({});
  takeNews(saved, { observation, seats });
  return saved;
}

const ROUND_END = {
  ...seen(1, [event(1, "knock"), event(1, "round-end"), event(1, "deal")], { round: 2, last_round: { round: 1 } }, [
    "draw",
  ]),
  explanation: { tricks: [], rounds: [{ round: 1 }] },
};

test("a round's scoring is a frame of its own, which waits for a player but not for a spectator", () => {
  const saved = begun();
  takeNews(saved, { observation: ROUND_END });
  takeNews(saved, { observation: ROUND_END });
  assert.deepEqual(
    saved.waiting.map(({ events }) => kinds(events)),
    ["knock round-end", "deal"],
  );
  advance(saved);
  assert.deepEqual([saved.sheet.length, legalMoves(saved), stay(saved, 750, false)], [1, [], Infinity]);
  saved.players[0].resigned = true;
  assert.ok(stay(saved, 750, false) < Infinity);
});

test("somebody who arrives late starts at the present, with the past on the sheet", () => {
  const saved = begun(ROUND_END);
  assert.deepEqual([saved.sheet.length, kinds(saved.story), legalMoves(saved)], [1, "deal", ["draw"]]);
});

test("a resignation that ends the game does not wait behind a scoring", () => {
  const saved = begun();
  takeNews(saved, { observation: ROUND_END });
  assert.ok(!skipsToEnd(saved));
  takeNews(saved, { observation: seen(2, [event(2, "game-end")], { outcome: { reason: "resigned" } }) });
  assert.ok(skipsToEnd(saved));
});

test("a time-out stands before its move and a resignation where it fell, each once", () => {
  const saved = begun();
  const late = { observation: seen(1, [event(1, "play")]), seats: [person("Ann", { timeouts: 1 }), person("Bob")] };
  assert.equal(kinds(takeNews(saved, late)), "table:timeout");
  advance(saved);
  const gone = { observation: seen(1), seats: [late.seats[0], person("Bob", { resigned: true })] };
  takeNews(saved, gone);
  takeNews(saved, gone);
  assert.equal(kinds(saved.story), "deal table:timeout play table:resigned");
});

test("a table has gone back if its stream stalls behind, differs, or tells a step again", () => {
  const saved = begun(seen(5, [], { hand: ["7H"] }));
  const reordered = { view: Object.fromEntries(Object.entries(saved.shown.view).reverse()), events: [] };
  assert.ok(!hasGoneBack(saved, reordered, 5));
  assert.ok(!hasGoneBack(saved, seen(4, [event(4, "play")]), 3));
  assert.ok(!hasGoneBack(saved, seen(6, [event(6, "play")]), 5));
  assert.ok(hasGoneBack(saved, seen(4), 4));
  assert.ok(hasGoneBack(saved, seen(5, [], { hand: ["8H"] }), 4));
  assert.ok(hasGoneBack(saved, seen(6, [event(5, "play"), event(6, "play")]), 5));
});

test("no two seats have names that look the same, and nobody else is You", () => {
  const lists = [
    ["Ann", "Ann", "ann\u200b"],
    ["You", "ＹＯＵ", "Bot"],
    ["Ann", "Ann", "2: Ann"],
    ["\u200b", "Player 2", ""],
  ];
  for (const typed of lists) {
    const seats = [person("Host"), ...typed.map((name) => person(name)), person("", { bot: "simple" })];
    const looks = seatNames(begun(undefined, seats)).map((name) =>
      name.normalize("NFKC").replace("\u200b", "").toLowerCase(),
    );
    assert.equal(new Set(looks).size, 5, looks.join());
  }
  assert.deepEqual(seatNames(begun(undefined, [person("Ann"), person("Ann")])), ["You", "Ann"]);
});

test("no letter has two meanings, and none starts a game", () => {
  assert.equal(new Set(Object.values(LETTERS)).size, Object.keys(LETTERS).length);
  assert.ok(!("again" in LETTERS));
});

test("twins are selected one at a time, and the engine's word replaces the listed moves", () => {
  const saved = begun(seen(0, [], { hand: ["7H", "7H", "XX"], rummy: {} }, ["discard 7H", "layoff XX=2C 0"]));
  assert.deepEqual(idsOf(saved.shown.view.hand), ["7H", "7H'", "XX"]);
  assert.deepEqual(toggled({ saved, choice: { selected: ["7H"] } }, "7H'"), ["7H", "7H'"]);
  const moves = (choice) => movesWithSelected({ saved, choice });
  assert.deepEqual([moves({ selected: ["7H'"] }), moves({ selected: ["XX"] })], [["discard 7H"], ["layoff XX=2C 0"]]);
  assert.deepEqual(moves({ selected: ["7H"], attempts: [{ moves: ["novel 7H"] }] }), ["novel 7H"]);
});

test("a plug-in's selection is refused only if no more cards could make it a move", () => {
  const saved = begun(seen(0, [], { hand: ["2C", "3C", "4C"], plugin: {} }, ["pass 2C,3C"]));
  const attempts = [
    { verb: "pass", moves: [], rule: "number-of-cards" },
    { verb: "play", moves: [], rule: "wrong-phase" },
  ];
  const refused = (...selected) => whyUseless({ saved, choice: { selected, attempts } })?.verb;
  assert.deepEqual([refused("3C"), refused("4C")], [undefined, "pass"]);
});

test("a hand of any size keeps all its cards, and a meld stays in one row", () => {
  const pack = [..."CDHS"].flatMap((suit) => [..."A23456789T"].map((rank) => rank + suit));
  for (let size = 6; size <= pack.length; size++) {
    const saved = { ...begun(seen(0, [], { hand: pack.slice(0, size), rummy: {} })), hand: { by: "melds" } };
    const melds = [{ cards: ["4C", "5C", "6C"] }, { cards: ["KS", "KH", "KD"] }];
    const { rows } = handLayout(heldCards({ saved, arrangement: { melds } }), 320, 400);
    assert.deepEqual(rows.flat().sort(), pack.slice(0, size).sort());
    assert.deepEqual(rows[0].slice(0, 3), melds[0].cards);
  }
});

test("when the browser is full, only finished games give way, the oldest first", () => {
  globalThis.localStorage = Object.create({
    getItem: (key) => localStorage[key],
    removeItem: (key) => delete localStorage[key],
    setItem(key, text) {
      if (Object.keys(this).length === 3) throw new Error("full");
      this[key] = text;
    },
  });
  const store = (started, outcome) => storeGame({ ...begun(seen(0, [], { outcome })), started });
  assert.ok([store(1), store(2, {}), store(3, {}), store(4)].every(Boolean));
  assert.deepEqual(
    storedGames().map(({ started }) => started),
    [4, 3, 1],
  );
  assert.deepEqual([store(5), store(6)], [true, false]);
});

test("a forfeit is told as one, and not also as a move that the house made", () => {
  const saved = begun(undefined, [person("Ann"), person("Bob")]);
  const seats = [person("Ann"), person("Bob", { resigned: true, forfeited: true, timeouts: 1 })];
  assert.equal(kinds(takeNews(saved, { observation: seen(1), seats })), "table:forfeited");
});

test("no person is called as a house bot is", () => {
  assert.deepEqual(seatNames(begun(undefined, [person("Ann"), person("bot a")])), ["You", "2: bot a"]);
});
