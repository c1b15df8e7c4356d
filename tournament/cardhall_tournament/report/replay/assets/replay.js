// Unpacks the frames that frames.py wrote, into the stops that the viewer steps through.

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** A stop for each move. A move that ends a round has two: its scoring, and then the next deal. */
async function stopsOf(game) {
  const stops = [];
  let fields = [];
  for (const changes of await inflate(game.frames)) {
    fields = changes.map((changed, index) => ({ ...fields[index], ...changed }));
    const [common, , { events }] = fields;
    const [played, dealt] = splitAtDeal(events);
    const round = endsRound(played) ? common.last_round.round : common.round;
    if (played.length || !dealt.length) stops.push({ fields, move: common.step, round, isDeal: false });
    if (dealt.length) stops.push({ fields, move: common.step, round: common.round, isDeal: true });
  }
  // The engine has dealt the next round, which this record does not play.
  return game.only_round && stops.at(-1).isDeal ? stops.slice(0, -1) : stops;
}

/** The events of a stop. `isOpen(seat)` says whose hands are in sight. */
function eventsAt({ fields: [, , more], isDeal }, isOpen) {
  const events = (isOpen(more.mover) && more.own_events) || more.events;
  return splitAtDeal(events)[isDeal ? 1 : 0];
}

function sceneAt(stop, names, isOpen, near) {
  const [common, part, more] = stop.fields;
  const ifOpen = (look) => names.map((_, seat) => (isOpen(seat) ? look(seat) : undefined));
  return {
    view: { ...common, [part.piles ? "plugin" : common.game.replace("-", "_")]: part },
    explanation: more.explanation,
    names,
    near,
    hands: ifOpen((seat) => more[`hand_${seat}`]),
    held: ifOpen((seat) => more.held.find((held) => held.seat === seat)?.move),
    events: eventsAt(stop, isOpen),
  };
}
