// Turns presses into the text of a move. Whether that move is legal is for the engine to say.

const moveWords = (move) => move.split(/[ ,]/);
const offers = (verb) => legalMoves().some((move) => moveWords(move)[0] === verb);
const mayDiscard = () => ["discard", "meld", "layoff"].some(offers);
const cardsIn = (move) => moveWords(move).filter((word) => CARD_IN_TEXT.test(word));
/** The ids of the cards in the hand that the hint would play. */
const hintedCards = () => (game.hint && !game.hint.startsWith("dig") ? idsOf(cardsIn(game.hint)) : []);

/** The legal moves with this verb that name the selected cards, and no others. */
function movesWithSelected(verb) {
  const sorted = (cards) => cards.map(nameOf).sort().join();
  return legalMoves().filter((move) => moveWords(move)[0] === verb && sorted(cardsIn(move)) === sorted(game.selected));
}

/** A new choice puts an end to the refusal or the hint about the last. */
function choose(choice) {
  Object.assign(game, { advice: null, hint: null, choices: null, ...choice });
  draw();
}

function toggle(card) {
  const { view } = game.saved.shown;
  const isRefused = game.advice?.kind === "refusal" && game.selected.length === 1 && !gamePart(view).dug;
  const takesSeveral = view.plugin ? legalMoves().some((move) => ownCardsIn(move).length > 1) : gamePart(view).melds;
  const others = takesSeveral && !isRefused ? game.selected.filter((each) => each !== card) : [];
  choose({ selected: game.selected.includes(card) ? others : [...others, card] });
}

const layoffsOn = (number) => movesWithSelected("layoff").filter((move) => moveWords(move)[2] === String(number));

/** A reminder of the option, for a refusal whose cause the page does not know. */
function firstMeldNote() {
  const least = game.saved.shown.view.options.first_meld;
  return least ? ` At this table your first meld of a round must be worth ${least}, and comes before any lay-off.` : "";
}

/** A joker must say what it stands for. Where that is open, the player is asked. */
function playJoker(moves, otherwise) {
  if (moves.includes(game.hint)) play(game.hint);
  else if (moves.length === 1) play(moves[0]);
  else if (!moves.length) advise("refusal", otherwise);
  else choose({ choices: moves, advice: { kind: "prompt", words: "Choose what the joker stands for." } });
}

function playSelected(verb, ...more) {
  const count = game.selected.length;
  if (verb === "meld" && game.selected.some(isJoker)) {
    playJoker(movesWithSelected(verb), `Those cards are not among the melds on offer now.${firstMeldNote()} A long meld with a joker may have to go down in parts.`);
  } else if (verb === "layoff" && count === 1 && isJoker(game.selected[0])) playJoker(layoffsOn(...more), `You cannot lay the joker off there now.${firstMeldNote()}`);
  else if (verb === "meld" ? count > 0 : count === 1) play([verb, game.selected.map(nameOf).join(","), ...more].join(" "));
  else advise("refusal", verb === "meld" ? "First select the cards to meld." : "First select one card.");
}

/** What makes a place on the table a button: see `control` in felt.js. */
function control(place, value) {
  const { view } = game.saved.shown;
  const [verb, ...named] = moveWords(game.hint ?? "");
  const key = place === "pile" || place === "stock" ? place : `${place}-${value}`;
  const button = (action, hinted, more) => ({
    onclick: once(action),
    role: null,
    "data-key": key,
    "data-hinted": hinted,
    ...more,
  });
  const pressed = { "aria-pressed": String(game.selected.includes(value)) };
  switch (place) {
    case "stock":
      return button(() => play("draw"), verb === "draw");
    case "pile":
      return button(() => (mayDiscard() ? playSelected("discard") : play("take")), verb === "take");
    case "buried":
      return button(() => play(`dig ${value}`), game.hint === `dig ${value}`);
    case "meld":
      return button(() => playSelected("layoff", value), verb === "layoff" && named[1] === String(value), {
        "data-fits": layoffsOn(value).length > 0,
      });
    default:
      if (view.plugin) {
        const isIdle = legalMoves().length > 0 && !legalMoves().some((move) => moveWords(move).includes(value));
        return button(null, named.includes(value), { ...pressed, onclick: () => toggle(value), "data-idle": isIdle });
      }
      if (isRummy(view)) {
        return button(null, hintedCards().includes(value), {
          ...pressed,
          onclick: () => toggle(value),
          "data-due": gamePart(view).dug === value,
        });
      }
      return button(() => play(`play ${value}`), named.includes(value), {
        ...(game.selected.includes(value) && pressed),
        "data-idle": offers("play") && !legalMoves().includes(`play ${value}`),
      });
  }
}

function actionButton(key, label, action, primary = true) {
  const attributes = {
    "data-key": key,
    "data-letter": key[0].toUpperCase(),
    "data-hinted": moveWords(game.hint ?? "")[0] === key,
  };
  return el(primary ? "button.primary" : "button", { ...attributes, onclick: once(action) }, label);
}

const moveButton = (move, label) => offers(move) && actionButton(move, label, () => play(move));

// These are offered even where the move would be refused, since the refusal says why.
const verbButton = (verb) =>
  actionButton(verb, capital(verb), () => playSelected(verb), movesWithSelected(verb).length > 0);

const choiceButton = (move) => el("button.primary.choice", { "data-key": move, onclick: once(() => play(move)) }, mentions(cardsIn(move)));

function rummyButtons({ view }) {
  const part = gamePart(view);
  if (!mayDiscard()) {
    const top = part.discards.at(-1);
    return [moveButton("draw", "Draw"), top && moveButton("take", ["Take ", mention(top)]), moveButton("pass", "Pass")];
  }
  if (!part.melds) return [verbButton("discard"), verbButton("knock"), moveButton("big-gin", "Big Gin")];
  if (game.choices) return game.choices.map(choiceButton);
  const layoffs = movesWithSelected("layoff");
  const layOff = () => {
    const numbers = new Set(layoffs.map((move) => moveWords(move)[2]));
    if (layoffs.includes(game.hint)) play(game.hint);
    else if (numbers.size === 1) playSelected("layoff", ...numbers);
    else
      advise(
        "refusal",
        layoffs.length
          ? "It fits several melds. Press the one that you mean."
          : `${game.selected.length === 1 ? "You cannot lay that card off now." : "Select one card to lay off."}${firstMeldNote()}`,
      );
  };
  return [verbButton("meld"), actionButton("layoff", "Lay off", layOff, layoffs.length > 0), verbButton("discard")];
}

/** A bid is chosen and then made, so that no stray tap makes one. */
function bidButtons() {
  const numbers = legalMoves().map((move) => moveWords(move)[1]);
  const number = (bid) =>
    el(
      "button",
      { "data-key": `bid-${bid}`, "aria-pressed": String(game.bid === bid), onclick: () => choose({ bid }) },
      bid,
    );
  const bid = () => (game.bid ? play(`bid ${game.bid}`) : advise("refusal", "First choose a number."));
  return [
    el("div", { id: "bids", role: "group", "aria-label": "Tricks to bid" }, numbers.map(number)),
    actionButton("bid", `Bid ${game.bid ?? ""}`, bid, Boolean(game.bid)),
  ];
}

const ownCardsIn = (move) => moveWords(move).filter((word) => game.saved.shown.view.hand.includes(word));

/** In a plug-in's game: each legal move that names no card of the hand, or just those that are selected. */
function pluginButtons() {
  const fits = (cards) => !cards.length || [...cards].sort().join() === [...game.selected].sort().join();
  const button = (move) => {
    const attributes = { "data-key": move.replace(/\W/g, "-"), "data-move": move, "data-hinted": game.hint === move };
    return el("button.primary", { ...attributes, onclick: once(() => play(move)) }, withCards(capital(move)));
  };
  return legalMoves().filter((move) => fits(ownCardsIn(move))).map(button);
}

function actions() {
  const { shown } = game.saved;
  if (isOver(game.saved))
    return [
      actionButton("again", "Play again", playAgain),
      actionButton("scores", "Score sheet", openSheet, false),
      game.saved.table && actionButton("record-file", "Record", () => attempt(downloadRecord), false),
    ];
  if (isScoring(shown)) return actionButton("next", "Next round", showFrame);
  const invite =
    awaitedFriends().length > 0 && game.saved.table.invitations && actionButton("invite", "Invite", openCompany, false);
  if (!legalMoves().length) return invite;
  const [card] = game.selected;
  return [
    shown.view.plugin ? pluginButtons() : [
      isRummy(shown.view) && rummyButtons(shown),
      offers("bid") && bidButtons(),
      offers("play") && card && actionButton("play", ["Play ", mention(card)], () => play(`play ${card}`)),
    ],
    el("button", { "data-key": "hint", "data-letter": "H", onclick: hint }, "Hint"),
  ];
}
