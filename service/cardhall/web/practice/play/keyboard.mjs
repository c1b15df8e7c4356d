// The keyboard. The piles, the hand and the buttons are rows: Tab stops once in each, and the arrows do the rest.

/** @import { Commands } from "./types" */

import { byId, find, findAll, targetOf } from "../../base/dom.mjs";

/**
 * The letter that presses each button. None has two meanings, so a key that comes late cannot do something else.
 * primers.html lists them for the player.
 * @type {Record<string, string>}
 */
export const LETTERS = {
  arrange: "A",
  bid: "B",
  draw: "D",
  "big-gin": "G",
  hint: "H",
  invite: "I",
  knock: "K",
  layoff: "L",
  meld: "M",
  next: "N",
  pass: "P",
  "record-file": "R",
  sort: "S",
  take: "T",
  discard: "X",
};

/** @param {Element} row */
const buttonsOf = (row) => findAll("button:not(.term)", row);
const keyRows = () => findAll("#felt .middle, #stage [data-row]").filter((row) => buttonsOf(row).length);

/**
 * Where the focus lands in a row.
 * @type {(row: Element) => HTMLElement | undefined}
 */
function entryOf(row) {
  const buttons = buttonsOf(row);
  const wishes = [
    ":focus",
    "[data-hinted]",
    `[data-key="${byId("stage").dataset.lastInHand}"]:not([data-idle])`,
    ".primary",
    '[aria-pressed="true"]',
    "[data-fresh]",
    ":not([data-idle])",
  ];
  return wishes.map((wish) => buttons.find((button) => button.matches(wish))).find(Boolean) ?? buttons[0];
}

export function setTabStops() {
  for (const row of keyRows()) {
    const entry = entryOf(row);
    for (const button of buttonsOf(row)) button.tabIndex = button === entry ? 0 : -1;
  }
}

/** @param {boolean} toHand Or else to the buttons. */
export function enterRow(toHand) {
  entryOf((toHand && find(".own-hand")) || byId("actions"))?.focus({ preventScroll: true });
}

/** @type {(event: KeyboardEvent, commands: Commands) => void} */
function arrow(event, commands) {
  const rows = keyRows();
  const row = rows.find((each) => each.contains(targetOf(event)));
  const step = event.key === "ArrowLeft" || event.key === "ArrowUp" ? -1 : 1;
  if (!row) enterRow(true);
  else if (event.key === "ArrowUp" || event.key === "ArrowDown")
    entryOf(rows[rows.indexOf(row) + step] ?? row)?.focus();
  else {
    const buttons = buttonsOf(row);
    const at = buttons.findIndex((button) => button.contains(targetOf(event)));
    const id = buttons[at]?.dataset.id;
    if (event.shiftKey && id) commands.moveCard(id, at + step);
    else buttons.at((at + step) % buttons.length)?.focus();
  }
}

/** @type {(event: KeyboardEvent, commands: Commands) => void} */
function onKey(event, commands) {
  const isElsewhere = byId("stage").hidden || find("dialog[open]") || targetOf(event).closest("#side");
  if (isElsewhere || event.ctrlKey || event.altKey || event.metaKey) return;
  // The scoring may be taller than the table, and then the arrows scroll it.
  const scrolls = event.target === byId("felt");
  if (event.key.startsWith("Arrow") && !scrolls) arrow(event, commands);
  else if (/^[a-z]$/i.test(event.key) && !event.repeat)
    find(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`)?.click();
  else return;
  event.preventDefault();
}

/** @param {FocusEvent} event */
function onFocus({ target }) {
  if (target instanceof HTMLElement && target.matches(".own-hand .card"))
    byId("stage").dataset.lastInHand = target.dataset.key;
  setTabStops();
}

/** @type {(commands: Commands, signal: AbortSignal) => void} */
export function watchKeys(commands, signal) {
  addEventListener("keydown", (event) => onKey(event, commands), { signal });
  byId("stage").addEventListener("focusin", onFocus, { signal });
}
