// A double tap is one action. Its second half would land on whatever the first brought up, so it is dropped.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 40;

/** The click that last made a move or turned a page. One from the keyboard is at 0, 0. */
let lastAction = null;
/** Null unless the player's last input was a key. */
let lastKey = null;

/** A click handler whose echo is dropped. */
const once = (action) => (event) => {
  lastAction = event;
  action();
};

/** Until then a finger may be down. If its button were drawn anew meanwhile, the press would be lost. */
let pressEnds = 0;
const isPressing = () => performance.now() < pressEnds;

addEventListener("pointerdown", () => {
  lastKey = null;
  pressEnds = performance.now() + DOUBLE_TAP_MS;
});
addEventListener("pointerup", () => (pressEnds = 0), { capture: true });

addEventListener(
  "click",
  (event) => {
    if (!lastAction || event.timeStamp - lastAction.timeStamp > DOUBLE_TAP_MS) return;
    if (Math.hypot(event.clientX - lastAction.clientX, event.clientY - lastAction.clientY) > DOUBLE_TAP_PX) return;
    event.stopPropagation();
    event.preventDefault();
  },
  { capture: true },
);

addEventListener(
  "keydown",
  (event) => {
    if (event.key !== lastKey) lastAction = null;
    lastKey = event.key;
    if (event.repeat && event.key === "Enter") event.preventDefault();
  },
  { capture: true },
);
