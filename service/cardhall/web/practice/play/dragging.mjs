// Moving a card within the hand, with a finger or a mouse.

import { findAll, targetOf } from "../../base/dom.mjs";
import { CARD_STEP } from "../state/hand.mjs";

const DRAG_PX = 12;

// The table may be drawn again in mid-drag, so a card is looked up each time.
const handCards = () => findAll(".own-hand .card");

/**
 * The card that the pointer is nearest to, and on which side. Only a card's left part is in sight.
 * @param {string} id Of the card that is dragged.
 * @param {PointerEvent} event
 */
function dropPlace(id, { clientX, clientY }) {
  const others = handCards().filter((node) => node.dataset.id !== id);
  const places = others.map((node, index) => {
    const box = node.getBoundingClientRect();
    const across = clientX - (box.left + (box.width * CARD_STEP) / 2);
    const down = clientY - (box.top + box.height * 0.4);
    const isAfter = across > 0;
    return {
      node,
      index: index + Number(isAfter),
      side: isAfter ? "after" : "before",
      far: Math.hypot(across, down * 3),
    };
  });
  return places.sort((a, b) => a.far - b.far).at(0);
}

/**
 * `drop` gets no index if the card is to stay. It draws the hand again, so the release is no click on the card.
 * @type {(drop: (id: string, index?: number) => void, signal: AbortSignal) => void}
 */
export function watchDragging(drop, signal) {
  /** @type {{id: string, from: PointerEvent, hasStarted?: boolean, index?: number} | null} */
  let drag = null;

  /** @param {PointerEvent} event */
  function press(event) {
    const id = event.button === 0 && targetOf(event).closest(".own-hand .card")?.getAttribute("data-id");
    drag = id ? { id, from: event } : null;
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!drag) return;
    const [across, down] = [event.clientX - drag.from.clientX, event.clientY - drag.from.clientY];
    drag.hasStarted ||= Math.hypot(across, down) > DRAG_PX;
    if (!drag.hasStarted) return;
    const place = dropPlace(drag.id, event);
    drag.index = place?.index;
    for (const node of handCards()) {
      node.dataset.drop = node === place?.node ? place.side : "";
      if (node.dataset.id !== drag.id) continue;
      node.dataset.dragged = "";
      node.style.translate = `${across}px ${down}px`;
    }
  }

  /** @param {PointerEvent} event */
  function release({ type }) {
    if (drag?.hasStarted) drop(drag.id, type === "pointerup" ? drag.index : undefined);
    drag = null;
  }

  addEventListener("pointerdown", press, { signal });
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
}
