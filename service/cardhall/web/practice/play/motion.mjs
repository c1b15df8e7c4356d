// Cards glide from where they were to where they are now, so that the eye can follow a move.

/** @import { Frame } from "../state/types" */

import { find, findAll } from "../../base/dom.mjs";
import { nameOf } from "../state/hand.mjs";
import { isScoring } from "../state/saved.mjs";

const GLIDE = { duration: 240, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };

const tableCards = () =>
  findAll("#felt .card[data-card]").map((node) => ({
    node,
    card: node.dataset.card ?? "",
    box: node.getBoundingClientRect(),
  }));

/**
 * Where a card that was out of sight has come from: the stock, or a closed hand.
 * @type {(frame: Frame, card: string) => HTMLElement | null}
 */
function originOf(frame, card) {
  const event = frame.events.find((each) => each.card === card || each.cards.includes(card));
  return find(event?.kind === "draw" ? '#felt [data-key="stock"]' : `#felt .far [data-seat="${event?.seat}"]`);
}

/** @type {(frame: Frame, redraw: () => void) => void} */
export function withMotion(frame, redraw) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches || isScoring(frame);
  const before = isStill ? [] : tableCards();
  redraw();
  for (const { node, card, box: to } of isStill ? [] : tableCards()) {
    /** @param {DOMRect} box */
    const far = (box) => Math.hypot(box.x - to.x, box.y - to.y);
    const twins = before.filter((each) => nameOf(each.card) === nameOf(card)).map(({ box }) => box);
    const from = twins.sort((a, b) => far(a) - far(b)).at(0) ?? originOf(frame, card)?.getBoundingClientRect();
    const [across, down] = from ? [from.x + from.width / 2 - to.x - to.width / 2, from.y - to.y] : [0, 0];
    if (Math.hypot(across, down) > 2) node.animate({ transform: [`translate(${across}px, ${down}px)`, "none"] }, GLIDE);
  }
}
