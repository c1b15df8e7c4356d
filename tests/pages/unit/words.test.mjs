import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { counted, signed, whole } from "#web/base/text.mjs";
import { ENDINGS, STANDINGS, sumOf, TERMS, TRICK_REASONS, worded } from "#web/felt/explanations.mjs";
import { isCard, sorted } from "#web/felt/reading.mjs";
import { hintReasons } from "#web/practice/play/hints.mjs";
import { withLabels } from "#web/practice/screens/lobby.mjs";

test("every code that the manual lists has its words", () => {
  const manual = readFileSync(new URL("../../../docs/reference/codes.md", import.meta.url), "utf8");
  const tables = {
    Tricks: TRICK_REASONS,
    "Round endings": ENDINGS,
    "Round terms": TERMS,
    "Game terms": TERMS,
    "After a round": STANDINGS,
    "Game endings": STANDINGS,
    Hints: hintReasons(""),
  };
  for (const [heading, wordings] of Object.entries(tables)) {
    const rows = manual.split(`# ${heading}\n`)[1].split("| --- |\n")[1].split("\n\n")[0].split("\n");
    const codes = rows.flatMap((row) => row.split(/[|(]/)[1].match(/[\w-]+(?=`)/g));
    assert.ok(codes.length > 0);
    for (const code of codes) assert.ok(Object.hasOwn(wordings, code), code);
  }
});

test("a code that is new here is shown by its name", () => {
  for (const code of ["novel", "constructor"]) assert.equal(worded(ENDINGS, { code, details: [] }, []), code);
});

test("a sum that is multiplied gets brackets", () => {
  const term = (operator, value) => ({ operator, value });
  assert.equal(sumOf({ terms: [term("+", 30), term("-", 10), term("*", 2)], points: 40 }), "(30 − 10) × 2 = 40");
  assert.equal(sumOf({ terms: [term("-", 3), term("*", 2)], points: -6 }), "−3 × 2 = −6");
});

test("figures", () => {
  assert.deepEqual([-0.2, -1234.5, 7].map(whole), ["0", "−1,234", "7"]);
  assert.deepEqual([-2, 0, 2].map(signed), ["−2", "0", "+2"]);
  assert.deepEqual([counted(1, "game"), counted(2000, "game")], ["1 game", "2,000 games"]);
});

test("only a whole word is a card", () => {
  assert.deepEqual(["7H", "XX", "XX=7H", "7H 8H", "7h", "", 7].filter(isCard), ["7H", "XX", "XX=7H"]);
});

test("the ace is low in a rummy hand and high in any other, and jokers come last", () => {
  const cards = ["XX", "AC", "2H", "KC", "2S"];
  assert.deepEqual(sorted(cards, { rummy: {} }), ["AC", "KC", "2S", "2H", "XX"]);
  assert.deepEqual(sorted(cards, { sipa: {} }, true), ["2S", "2H", "KC", "AC", "XX"]);
});

test("a refusal of options calls them as the form does", () => {
  const names = ["hand_size", "jokers", "packs"];
  assert.equal(
    withLabels("the option jokers needs packs or hand_size", names),
    "“Jokers” needs “Packs” or “Hand size”",
  );
});
