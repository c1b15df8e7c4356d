// A double tap is one action. Its second half would land on whatever the first brought up, so it is dropped.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 40;

/**
 * The click that last made a move or turned a page. One from the keyboard is at 0, 0.
 * @type {MouseEvent | null}
 */
let lastAction = null;
/** Empty unless the player's last input was a key. */
let lastKey = "";
/** Until then a finger may be down. If its button were drawn anew meanwhile, the press would be lost. */
let pressEnds = 0;

export const isPressing = () => performance.now() < pressEnds;
export const usesKeys = () => Boolean(lastKey);

/**
 * A click handler whose echo is dropped.
 * @type {(action: () => unknown) => (event: MouseEvent) => void}
 */
export const once = (action) => (event) => {
  lastAction = event;
  action();
};

/** @param {MouseEvent} event */
function dropEcho(event) {
  if (!lastAction || event.timeStamp - lastAction.timeStamp > DOUBLE_TAP_MS) return;
  if (Math.hypot(event.clientX - lastAction.clientX, event.clientY - lastAction.clientY) > DOUBLE_TAP_PX) return;
  event.stopPropagation();
  event.preventDefault();
}

/** @param {KeyboardEvent} event */
function noteKey(event) {
  if (event.key !== lastKey) lastAction = null;
  lastKey = event.key;
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function notePress() {
  lastKey = "";
  pressEnds = performance.now() + DOUBLE_TAP_MS;
}

function noteRelease() {
  pressEnds = 0;
}

export function watchTaps() {
  addEventListener("pointerdown", notePress);
  addEventListener("pointerup", noteRelease, { capture: true });
  addEventListener("click", dropEcho, { capture: true });
  addEventListener("keydown", noteKey, { capture: true });
}
