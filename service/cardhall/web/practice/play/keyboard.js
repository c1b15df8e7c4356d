// The keyboard. The piles, the hand and the buttons are rows: Tab stops once in each, and the arrows do the rest.

const buttonsOf = (row) => [...row.querySelectorAll("button:not(.term)")];
const keyRows = () =>
  [...document.querySelectorAll("#felt .middle, #stage [data-row]")].filter((row) => buttonsOf(row).length);

/** The key of the card in the hand that had the focus last. */
let lastInHand = null;

/** Where the focus lands in a row. */
function entryOf(row) {
  const buttons = buttonsOf(row);
  const wishes = [
    ":focus",
    "[data-hinted]",
    `[data-key="${lastInHand}"]:not([data-idle])`,
    ".primary",
    '[aria-pressed="true"]',
    "[data-fresh]",
    ":not([data-idle])",
  ];
  return wishes.map((wish) => buttons.find((button) => button.matches(wish))).find(Boolean) ?? buttons[0];
}

function setTabStops() {
  for (const row of keyRows()) {
    const entry = entryOf(row);
    for (const button of buttonsOf(row)) button.tabIndex = button === entry ? 0 : -1;
  }
}

/** After a redrawing took away what had the focus: to the hand if a card must be chosen, or else to the buttons. */
function restoreFocus() {
  const hand = document.querySelector(".own-hand");
  const row = hand && (mayDiscard() || offers("play")) ? hand : byId("actions");
  entryOf(row)?.focus({ preventScroll: true });
}

function arrow({ key, shiftKey, target }) {
  const rows = keyRows();
  const row = rows.find((each) => each.contains(target));
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  if (!row) return entryOf(document.querySelector(".own-hand") ?? byId("actions"))?.focus();
  if (key === "ArrowUp" || key === "ArrowDown") return entryOf(rows[rows.indexOf(row) + step] ?? row).focus();
  const buttons = buttonsOf(row);
  const next = buttons.indexOf(target) + step;
  if (shiftKey && row.matches(".own-hand")) moveCard(target.dataset.id, next);
  else buttons.at(next % buttons.length).focus();
}

addEventListener("keydown", (event) => {
  const isElsewhere = document.querySelector("dialog[open]") || event.target.closest("#side");
  if (!game?.saved.shown || isElsewhere || event.ctrlKey || event.altKey || event.metaKey) return;
  // The scoring may be taller than the table, and then the arrows scroll it.
  const scrolls = event.target === byId("felt");
  if (event.key.startsWith("Arrow") && !scrolls) arrow(event);
  else if (/^[a-z]$/i.test(event.key) && !event.repeat)
    document.querySelector(`[data-letter="${event.key.toUpperCase()}"]`)?.click();
  else return;
  event.preventDefault();
});

byId("stage").addEventListener("focusin", ({ target }) => {
  if (target.matches(".own-hand .card")) lastInHand = target.dataset.key;
  setTabStops();
});
