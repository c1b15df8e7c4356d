// Cards, face up and face down. A joker is "XX", and on the table "XX=7H".

// U+FE0E keeps phones from drawing a suit as an emoji.
const SUITS = {
  C: { sign: "♣\uFE0E", name: "clubs" },
  D: { sign: "♦\uFE0E", name: "diamonds" },
  S: { sign: "♠\uFE0E", name: "spades" },
  H: { sign: "♥\uFE0E", name: "hearts" },
};
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const CARD_IN_TEXT = /\b((?:XX=)?[A2-9TJQK][CDHS]|XX)\b/;

const rankSign = (card) => (card[0] === "T" ? "10" : card[0]);
const isJoker = (card) => card.startsWith("XX");
/** The rank and suit that are drawn on a card. A joker on the table has those of the card that it stands for. */
const signs = (card) => (card === "XX" ? ["★", ""] : [rankSign(card.slice(-2)), SUITS[card.at(-1)].sign]);

function cardName(card) {
  if (isJoker(card)) return card === "XX" ? "joker" : `joker as ${cardName(card.slice(-2))}`;
  return `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]].name}`;
}

/** A card on the table. With an `onclick` among its attributes it is a button. */
function face(card, attributes = {}) {
  const [rank, sign] = signs(card);
  return el(
    attributes.onclick ? "button.card" : "span.card",
    { role: !attributes.onclick && "img", "aria-label": cardName(card), "data-card": card, ...attributes },
    // The signs are a picture, which the label puts into words.
    el("span.index", { "data-sign": `${rank}\n${sign}` }),
    el("span.pip", { "data-sign": sign || rank }),
  );
}

const back = (attributes = {}) => el(attributes.onclick ? "button.card.back" : "span.card.back", attributes);

/** A card in a sentence. */
function mention(card) {
  const attributes = { role: "img", "aria-label": cardName(card), "data-card": card };
  return el("span.mention", attributes, card === "XX" ? "Joker" : (isJoker(card) ? "★" : "") + signs(card).join(""));
}

/** The engine's text, such as a move or a refusal, with its cards drawn. */
const withCards = (text) => text.split(CARD_IN_TEXT).map((part, index) => (index % 2 ? mention(part) : part));

/** A hand as a player would hold it: colours alternate, and the trick games keep the ace on top. */
function arranged(cards, view, byRank) {
  const ranks = view.sipa || view.syncd || view.plugin ? "23456789TJQKA" : "A23456789TJQK";
  const suit = (card) => Object.keys(SUITS).indexOf(card[1]);
  const rank = (card) => ranks.indexOf(card[0]);
  const place = (card) => (isJoker(card) ? 52 : byRank ? rank(card) * 4 + suit(card) : suit(card) * 13 + rank(card));
  return [...cards].sort((a, b) => place(a) - place(b));
}

const fan = (cards) => el("div.fan", null, cards);

/** Cards with a caption below. */
const spot = (caption, cards, attributes) =>
  el("div.spot", attributes, fan(cards), el("span.caption", null, caption));
