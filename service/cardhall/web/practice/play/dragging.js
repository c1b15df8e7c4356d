// Moving a card within the hand, with a finger or a mouse.

const DRAG_PX = 12;
let drag = null;

// The table may be drawn again in mid-drag, so a card is looked up each time.
const handCards = () => [...document.querySelectorAll(".own-hand .card")];

/** The card that the pointer is nearest to, and on which side. Only a card's left part is in sight. */
function dropPlace({ clientX, clientY }) {
  const others = handCards().filter((node) => node.dataset.id !== drag.card);
  const places = others.map((node, index) => {
    const box = node.getBoundingClientRect();
    const across = clientX - (box.left + (box.width * CARD_STEP) / 2);
    const down = clientY - (box.top + box.height * 0.4);
    return {
      node,
      index: index + (across > 0),
      side: across > 0 ? "after" : "before",
      far: Math.hypot(across, down * 3),
    };
  });
  return places.sort((a, b) => a.far - b.far)[0];
}

addEventListener("pointerdown", ({ target, clientX, clientY, button }) => {
  const card = button === 0 && target.closest(".own-hand .card")?.dataset.id;
  drag = card ? { card, clientX, clientY } : null;
});

addEventListener("pointermove", (event) => {
  if (!drag) return;
  const [across, down] = [event.clientX - drag.clientX, event.clientY - drag.clientY];
  drag.started ||= Math.hypot(across, down) > DRAG_PX;
  if (!drag.started) return;
  drag.place = dropPlace(event);
  for (const node of handCards()) {
    node.dataset.drop = node === drag.place?.node ? drag.place.side : "";
    if (node.dataset.id !== drag.card) continue;
    node.dataset.dragged = "";
    node.style.translate = `${across}px ${down}px`;
  }
});

for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    const { card, started, place } = drag ?? {};
    drag = null;
    // Drawing the hand again also keeps the release from counting as a click on the card.
    if (started && game) type === "pointerup" && place ? moveCard(card, place.index) : draw();
  });
}
