// Events and results as sentences. A kind that is new to this page is shown by its own name.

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
const reasonName = (result) => REASONS[result.reason] ?? capital(spaced(result.reason || "over"));

const SENTENCES = {
  deal: (event, by) => [by, ` dealt round ${event.number}`],
  hand: () => null,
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
  moved: (event, by) => [by, " chose"],
  bid: (event, by) => [by, ` bid ${event.number}`],
  lead: (event) => ["The Center led ", mention(event.card)],
  play: (event, by) => [by, " played ", mention(event.card)],
  trick: (event, by) => [by || "The Center", " won the trick"],
  "round-end": ({ result }) => [`Round ${result.round} ended: ${reasonName(result)}`],
  "game-end": () => ["The game is over"],
};

// A plug-in may tell of these without their card.
const ABOUT_A_CARD = ["upcard", "trumps", "take", "dig", "discard", "knock", "layoff", "lead", "play"];

function plainSentence({ kind, card, cards, number }, by) {
  return [by, by && ": ", kind, " ", mentions(card ? [card, ...cards] : cards), number != null && ` ${number}`];
}

/** A line for each event that is worth one. */
function sentences(events, names) {
  return events.flatMap((event) => {
    const by = event.seat != null && who(names, event.seat);
    const isWhole = Object.hasOwn(SENTENCES, event.kind) && (event.card || !ABOUT_A_CARD.includes(event.kind));
    const words = (isWhole ? SENTENCES[event.kind] : plainSentence)(event, by);
    return words ? [el("span.line", null, words)] : [];
  });
}

/** A move's events up to the end of its round, and those of the deal that follows, if one does. */
function splitAtDeal(events) {
  const deal = events.findIndex((event) => event.kind === "deal");
  return deal < 0 ? [events, []] : [events.slice(0, deal), events.slice(deal)];
}

const endsRound = (events) => events.some((event) => event.kind === "round-end");
