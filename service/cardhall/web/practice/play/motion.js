// Cards glide from where they were to where they are now, so that the eye can follow a move.

const GLIDE = { duration: 240, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };
const tableCards = () => [...document.querySelectorAll("#felt .card[data-card]")];

/** Where a card that was out of sight has come from: the stock, or a closed hand. */
function originOf(card) {
  const event = game.saved.shown.events.find((each) => each.card === card || each.cards.includes(card));
  if (event?.kind === "draw") return document.querySelector('#felt [data-key="stock"]');
  return document.querySelector(`#felt .far [data-seat="${event?.seat}"]`);
}

function withMotion(redraw) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches || isScoring(game.saved.shown)) return redraw();
  const before = tableCards().map((node) => ({ name: nameOf(node.dataset.card), box: node.getBoundingClientRect() }));
  redraw();
  for (const node of tableCards()) {
    const to = node.getBoundingClientRect();
    const far = ({ box }) => Math.hypot(box.x - to.x, box.y - to.y);
    const [nearestTwin] = before.filter(({ name }) => name === nameOf(node.dataset.card)).sort((a, b) => far(a) - far(b));
    const from = nearestTwin?.box ?? originOf(node.dataset.card)?.getBoundingClientRect();
    const [across, down] = from ? [from.x + from.width / 2 - to.x - to.width / 2, from.y - to.y] : [0, 0];
    if (Math.hypot(across, down) > 2) node.animate({ transform: [`translate(${across}px, ${down}px)`, "none"] }, GLIDE);
  }
}
