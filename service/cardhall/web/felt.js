// Draws a card table. It knows where things lie, and no rule of any game. A scene has:
//   view     a View, as JSON
//   names    by seat
//   hands    by seat: the cards, for each hand that is open
//   held     by seat: the move that an open hand has chosen, while others still choose
//   near     the seat at the near side of the table
//   events   what has just happened; if that ended a round, the scoring is drawn
//   explanation  the engine's, as in an observation: of the tricks, the round and the game that have ended
// A page on which somebody plays adds:
//   control  (place, value) => the attributes that make a card, pile or meld a button
//   ownHand  () => the near hand, drawn its own way
//   tools    what stands beside the near seat's name
//   clock    what stands in the heading
//   resigned by seat: whether its player has resigned

/** A card that is marked if it has just moved. */
function sceneCard(scene, card, attributes) {
  const moved = (event) => event.kind !== "hand" && (event.card === card || event.cards.includes(card));
  return face(card, { "data-fresh": scene.events.some(moved), ...attributes });
}

/** The scene with only the events that brought cards to one place, so that a twin elsewhere is not marked. */
const arrivals = (scene, test) => ({ ...scene, events: scene.events.filter(test) });
const inHand = (scene, seat) => arrivals(scene, ({ kind, seat: by }) => by === seat && !["meld", "layoff", "discard"].includes(kind));

function hand(scene, seat) {
  const { view } = scene;
  const open = scene.hands[seat];
  // Of a closed hand, the cards that everybody saw it pick up are shown.
  const seen = arranged(open ?? gamePart(view).known?.[seat].cards ?? [], view);
  const chosen = (card) => ({ "data-chosen": scene.held[seat] === `play ${card}` });
  return el(
    "div.fan.hand",
    { role: "group", "aria-label": counted(view.hand_sizes[seat], "card") },
    Array.from({ length: view.hand_sizes[seat] - seen.length }, () => back()),
    seen.map((card) => sceneCard(inHand(scene, seat), card, chosen(card))),
  );
}

function seatAt(scene, seat) {
  const { view } = scene;
  const acting = view.acting_seats.includes(seat);
  const waiting = view.syncd && !acting && (scene.held[seat] ? withCards(scene.held[seat]) : "ready");
  const roles = [view.dealer === seat && !view.syncd && "dealer", scene.resigned?.[seat] && "resigned"];
  const facts = [...roles, drawingOf(view).fact?.(gamePart(view), seat), waiting].filter(Boolean);
  const plate = el(
    "div.plate",
    { title: acting && "To move" },
    who(scene.names, seat),
    el("b.total", { title: "Score" }, view.scores[seat]),
    el("span.count", { title: "Cards in hand" }, view.hand_sizes[seat]),
  );
  const isNear = seat === scene.near;
  return el(
    isNear ? "div.seat.near" : "div.seat.small",
    { "data-seat": seat, "data-acting": acting },
    el("div.plate-row", null, plate, facts.map((fact) => el(fact === "dealer" ? "span.fact.dealer" : "span.fact", null, fact)), isNear && scene.tools),
    isNear && scene.ownHand ? scene.ownHand() : hand(scene, seat),
  );
}

function inPlay(scene) {
  const { view, near, names } = scene;
  const drawing = drawingOf(view);
  const heading = [`Round ${view.round}`, `Game to ${view.options.target}`, drawing.heading?.(gamePart(view))];
  // Play passes to the left, as at a real table.
  const others = names.slice(1).map((_, index) => (near + 1 + index) % names.length);
  return [
    el("p.caption.heading", null, heading.filter(Boolean).join(" · "), scene.clock && [" · ", scene.clock]),
    el("div.far", null, others.map((seat) => seatAt(scene, seat))),
    el("div.middle", null, drawing.middle(scene)),
    seatAt(scene, near),
  ];
}

function drawTable(felt, scene) {
  felt.dataset.players = scene.names.length;
  const isEnd = endsRound(scene.events) || scene.events.some((event) => event.kind === "game-end");
  fill(felt, isEnd ? showdown(scene) : inPlay(scene));
}
