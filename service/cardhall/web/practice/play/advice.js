// The line beside the hand, which says what to do next, or what is wrong.

const PROMPTS = {
  draw: "draw from the stock",
  take: "take the upcard",
  dig: "dig for a deeper card",
  pass: "pass",
  meld: "meld",
  layoff: "lay off",
  discard: "select a card and discard it",
  knock: "knock",
  "big-gin": "call Big Gin",
  bid: "choose how many tricks you will win, and bid",
  play: "play a card",
};

const anyOf = (words) => new Intl.ListFormat("en", { type: "disjunction" }).format(words);
const isAwaited = (player) => !player.bot && !player.joined;
const awaitedFriends = () => game.saved.players.filter(isAwaited);

function whatNext() {
  const { saved } = game;
  const { view } = saved.shown;
  if (view.outcome) return "The game is over.";
  if (isScoring(saved.shown))
    return game.deadline ? "The round is over, and the clock runs for the next." : "The round is over.";
  if (legalMoves().length) {
    const prompt = (move) => `${ownCardsIn(move).length ? "select what to " : ""}${moveWords(move)[0]}`;
    if (view.plugin) return `Your turn: ${anyOf([...new Set(legalMoves().map(prompt))])}.`;
    const { dug } = gamePart(view);
    const uses = [offers("meld") && "meld it", offers("layoff") && "lay it off"].filter(Boolean);
    if (dug) return `You dug for ${dug}, so play it now: ${uses.join(", or ")}.`;
    const verbs = Object.keys(PROMPTS).filter(offers);
    const follows = offers("play") && legalMoves().length < view.hand.length;
    return `Your turn: ${follows ? "follow suit" : anyOf(verbs.map((verb) => PROMPTS[verb]))}.`;
  }
  const others = view.acting_seats.filter((seat) => seat !== view.seat || !isPlaying(saved));
  if (!others.length) return "…";
  if (others.some((seat) => awaitedFriends().includes(saved.players[seat])))
    return "Waiting for a friend to take their seat…";
  const names = others.map((seat, at) => [at > 0 && ", ", who(seatNames(), seat)]);
  const watching = view.seat == null ? "You are watching. " : "You resigned, and are watching. ";
  return [!isPlaying(saved) && el("span", null, watching), "Waiting for ", names, "…"];
}

function connectionTrouble() {
  if (!troubles.size) return null;
  const isLost = [...troubles.values()].includes("lost");
  return isLost ? "The server is out of reach. Trying again…" : "Waiting for the server…";
}

function drawAdvice() {
  const trouble = connectionTrouble();
  const {
    kind,
    words,
    code = "",
  } = trouble ? { kind: "trouble", words: trouble } : (game.advice ?? { kind: "prompt", words: whatNext() });
  const line = el("span", null, typeof words === "string" ? withCards(words) : words);
  Object.assign(byId("advice").dataset, { kind, code });
  // A screen reader would read it out again at each redrawing.
  if (line.textContent !== byId("advice").textContent) fill(byId("advice"), linkTerms(line));
}

/** Trouble is shown beside the hand if there is one, and otherwise at the top of the page. */
function drawConnection() {
  if (game?.saved.shown) drawAdvice();
  else complain();
}
