// A hint: the expert's move, selected and ready to be made, with the engine's reason for it.

/** In the word of the counter beside the hand, where there is one. */
const leftOver = (points) => `${points} ${game.saved.shown.view.gin_rummy ? "deadwood" : "outside your melds"}`;

const HINT_REASONS = {
  "bot-choice": () => "That is what the house bot would do.",
  "only-move": () => "It is your only move.",
  "take-for-meld": ({ cards }) => `It makes the meld ${cards.join(" ")}.`,
  "take-for-layoff": () => "You can lay it off at once.",
  "take-lowers-deadwood": ({ deadwood, deadwood_after }) =>
    `Your deadwood falls from ${deadwood} to ${deadwood_after}.`,
  "take-upcard": () => "It makes no meld yet, but may later.",
  "upcard-no-use": ({ cards }) => `${cards[0] ?? "The upcard"} makes no meld for you.`,
  "leave-upcard": ({ cards }) => `You could use ${cards[0]}, but the expert would leave it.`,
  "discard-best": ({ deadwood }) => `That leaves ${leftOver(deadwood)}, and no discard leaves less.`,
  "discard-other": ({ deadwood, least }) =>
    `That leaves ${leftOver(deadwood)}. The least is ${least}, but the expert plans ahead.`,
  "discard-from-many": () => "The expert can best spare that card.",
  knock: ({ deadwood, limit }) => `Your deadwood is then ${deadwood}, within the knock limit of ${limit}.`,
  gin: () => "You have no deadwood then, which is gin.",
  "big-gin": () => "All your cards are in melds.",
  meld: () => "Cards on the table are safe, while those in your hand may cost you.",
  layoff: () => "It fits a meld on the table, and so leaves your hand.",
  "go-out": () => "That empties your hand, so you go out.",
  dig: ({ cards }) => `You can play it at once, and pick up ${counted(cards.length, "card")} in all.`,
  "play-dug-card": () => "You must play the card that you dug for.",
  "end-round": () => "The stock is empty, and that ends the round.",
  "lead-winner": () => "No card that is left can beat it.",
  lead: () => "It may be beaten, and you keep your other cards for the last trick.",
  "take-trick": () => "It wins the trick.",
  duck: () => "You could beat the lead, but this keeps that card for later.",
  "cannot-win": () => "You cannot beat the lead, so give up a card that you can spare.",
  bid: ({ trumps, high_cards }) => `You hold ${counted(trumps, "trump")} and ${high_cards} more of the aces and kings.`,
  "chase-bid": ({ bid, tricks }) => `It beats the lead, and you have ${tricks} of the ${bid} that you bid.`,
  "keep-bid": () => "It loses to the lead, and you want no more tricks.",
  "risk-overtrick": () => "It beats the lead though you want no more tricks, so hope that it is beaten.",
};

function hintWords(move, why) {
  const [verb, card] = moveWords(move);
  const wordings = {
    draw: "draw",
    take: "take the upcard",
    layoff: `lay off ${card}`,
    knock: `knock with ${card}`,
    dig: `dig for ${card}`,
    "big-gin": "call Big Gin",
  };
  const instead = verb === "discard" && offers("knock") ? ", and play on for a better hand" : "";
  return `Hint: ${wordings[verb] ?? move.replaceAll(",", " ")}${instead}. ${worded(HINT_REASONS, why)}`;
}

function hint() {
  const frame = game.saved.shown;
  attempt(async () => {
    const answer = await game.seat.hint(frame).catch((error) => {
      // The game has moved on meanwhile.
      if (!["NOT_YOUR_TURN", "GAME_OVER", "RESIGNED"].includes(error.reason)) throw error;
    });
    if (!legalMoves().includes(answer?.move)) return;
    const [verb, ...named] = moveWords(answer.move);
    game.hint = answer.move;
    game.selected = hintedCards();
    game.choices = null;
    game.bid = verb === "bid" ? named[0] : null;
    advise("hint", hintWords(answer.move, answer.why), answer.why.code);
    (document.querySelector("#actions [data-hinted]") ?? document.querySelector("#felt [data-hinted]"))?.focus();
  });
}
