// Draws a game from a plug-in, which this page has never heard of: its piles, or else all of its view.

const isCard = (value) => typeof value === "string" && value.length === 2 && CARD_IN_TEXT.test(value);

function describedPile(scene, { name, cards, face_down: hidden, seat }) {
  const caption = [seat != null && who(scene.names, seat), seat != null && name && " · ", name, hidden > 0 && ` · ${hidden}`];
  const top = hidden > 0 && back({ role: "img", "aria-label": `${hidden} cards face down` });
  const shown = [top, ...cards.filter(isCard).map((card) => sceneCard(scene, card, { "data-seat": seat }))].filter(Boolean);
  return spot(caption, shown.length ? shown : gap(), { "data-pile": name });
}

/** Any JSON as words, with its cards drawn. */
function inWords(value) {
  if (Array.isArray(value)) {
    const items = value.map((item) => (item && typeof item === "object" ? ["(", inWords(item), ")"] : inWords(item)));
    return items.length ? items.map((item, at) => [at > 0 && ", ", item]) : "none";
  }
  if (value && typeof value === "object") return Object.entries(value).map(([name, item], at) => [at > 0 && "; ", `${spaced(name)} `, inWords(item)]);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return withCards(String(value ?? "") || "none");
}

function pluginMiddle(scene) {
  const { data, piles } = scene.view.plugin;
  if (piles.length) return el("div.row", null, piles.map((pile) => describedPile(scene, pile)));
  const fields = Object.entries(data).map(([name, value]) => ({ name: capital(spaced(name)), value, cards: [value].flat() }));
  const isPile = ({ cards }) => cards.length > 0 && cards.every(isCard);
  const fact = ({ name, value }) => el("p.datum", null, el("span.caption", null, name), " ", inWords(value));
  return [
    el("div.row", null, fields.filter(isPile).map((pile) => describedPile(scene, pile))),
    el("div.data", null, fields.filter((field) => !isPile(field)).map(fact)),
  ];
}

const drawingOf = (view) => (view.plugin ? { middle: pluginMiddle } : DRAWINGS[view.game]);
