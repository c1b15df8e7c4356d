// Events and results as sentences. A plug-in's kind, or one that is new here, is shown by its own name.

const who = (names, seat) => el("bdi.who", { "data-seat": seat, title: names[seat] }, names[seat]);
const mentions = (cards) => cards.map((card, index) => [index > 0 && " ", mention(card)]);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const spaced = (name) => name.replace(/[-_]/g, " ");
const withMinus = (number) => String(number).replace("-", "−");
const signed = (number) => (number > 0 ? `+${number}` : withMinus(number));

const REASONS = {
  knock: "Knock",
  gin: "Gin",
  "big-gin": "Big Gin",
  undercut: "Undercut",
  void: "Void round",
  out: "Gone out",
  "going-rummy": "Going rummy",
  stalemate: "Stalemate",
  pass: "The stock ran out",
  "max-turns": "Out of turns",
  "last-trick": "Last trick",
  sublime: "Sublime combo",
  nice: "Nice combo",
  good: "Good combo",
  "combo-breaker": "Combo breaker",
};
const reasonName = ({ reason }, isPlugin) => (!isPlugin && REASONS[reason]) || capital(spaced(reason || "over"));

/** The engine's own events, which mean the same in every game. */
const SHARED_SENTENCES = {
  deal: (event, by) => [by, ` dealt round ${event.number}`],
  hand: () => null,
  moved: (event, by) => [by, " chose"],
  "round-end": ({ result }, _, isPlugin) => [`Round ${result.round} ended: ${reasonName(result, isPlugin)}`],
  "game-end": () => ["The game is over"],
};

/** With those of the built-in games. A plug-in may mean something else by the same kinds. */
const SENTENCES = {
  ...SHARED_SENTENCES,
  upcard: (event) => ["The upcard is ", mention(event.card)],
  trumps: (event) => [mention(event.card), ` makes ${SUITS[event.card[1]].name} trumps`],
  draw: (event, by) => [by, " drew ", event.card ? mention(event.card) : "from the stock"],
  take: (event, by) => [by, " took ", mention(event.card)],
  dig: (event, by) => [by, " dug for ", mention(event.card), `, taking ${event.cards.length} cards`],
  pass: (event, by) => [by, " passed", event.card && [" ", mention(event.card)]],
  discard: (event, by) => [by, " discarded ", mention(event.card)],
  knock: (event, by) => [by, " knocked with ", mention(event.card)],
  "big-gin": (event, by) => [by, " called Big Gin"],
  meld: (event, by) => [by, " melded ", mentions(event.cards)],
  layoff: (event, by) => [by, " laid off ", mention(event.card)],
  reshuffle: () => ["The pile was shuffled into a new stock"],
  bid: (event, by) => [by, ` bid ${event.number}`],
  lead: (event) => ["The Center led ", mention(event.card)],
  play: (event, by) => [by, " played ", mention(event.card)],
  trick: (event, by) => [by || "The Center", " won the trick"],
};

function plainSentence({ kind, card, cards, number }, by) {
  return [by, by ? `: ${spaced(kind)}` : capital(spaced(kind || "event")), " ", mentions(card ? [card, ...cards] : cards), number != null && ` ${number}`];
}

/** A line for each event that is worth one. */
function sentences(events, names, isPlugin) {
  const known = isPlugin ? SHARED_SENTENCES : SENTENCES;
  return events.flatMap((event) => {
    const by = event.seat != null && who(names, event.seat);
    const words = (Object.hasOwn(known, event.kind) ? known[event.kind] : plainSentence)(event, by, isPlugin);
    return words ? [el("span.line", null, words)] : [];
  });
}

/** A move's events up to the end of its round, and those of the deal that follows, if one does. */
function splitAtDeal(events) {
  const deal = events.findIndex((event) => event.kind === "deal");
  return deal < 0 ? [events, []] : [events.slice(0, deal), events.slice(deal)];
}

const endsRound = (events) => events.some((event) => event.kind === "round-end");
