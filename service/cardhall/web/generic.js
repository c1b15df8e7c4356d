// Draws a game from a plug-in, which this page has never heard of: its piles, or else all of its view.

const isCard = (value) => typeof value === "string" && value.length === 2 && CARD_IN_TEXT.test(value);

function describedPile(scene, { name, cards, face_down: hidden, seat }) {
  const caption = [seat != null && who(scene.names, seat), seat != null && name && " · ", name, hidden > 0 && ` · ${hidden}`];
  const top = hidden > 0 && back({ role: "img", "aria-label": `${counted(hidden, "card")} face down` });
  const shown = [top, ...cards.filter(isCard).map((card) => sceneCard(scene, card, { "data-seat": seat }))].filter(Boolean);
  return spot(caption, shown.length ? shown : gap(), { "data-pile": name });
}

const isFigure = (value) => ["number", "boolean"].includes(typeof value);

/** Any JSON as words, with its cards drawn and its seats named. `field` is the name that it stands under. */
function inWords(value, names, field = "") {
  if (/(^|_)seats?$/.test(field)) {
    const seats = [value].flat();
    if (seats.length && seats.every((seat) => Number.isInteger(seat) && seat in names)) return seats.map((seat, at) => [at > 0 && ", ", who(names, seat)]);
  }
  if (Array.isArray(value) && value.length === names.length && value.every(isFigure)) {
    return value.map((item, seat) => [seat > 0 && ", ", who(names, seat), " ", inWords(item, names)]);
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => (item && typeof item === "object" ? ["(", inWords(item, names), ")"] : inWords(item, names)));
    return items.length ? items.map((item, at) => [at > 0 && ", ", item]) : "none";
  }
  if (value && typeof value === "object") {
    const label = (name) => name !== "seat" && `${spaced(name)} `;
    return Object.entries(value).map(([name, item], at) => [at > 0 && "; ", label(name), inWords(item, names, name)]);
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  return withCards(String(value ?? "") || "none");
}

function pluginMiddle(scene) {
  const { data, piles } = scene.view.plugin;
  if (piles.length) return el("div.row", null, piles.map((pile) => describedPile(scene, pile)));
  const fields = Object.entries(data).map(([field, value]) => ({ field, name: capital(spaced(field)), value, cards: [value].flat() }));
  const isPile = ({ cards }) => cards.length > 0 && cards.every(isCard);
  const fact = ({ field, name, value }) => el("p.datum", null, el("span.caption", null, name), " ", inWords(value, scene.names, field));
  return [
    el("div.row", null, fields.filter(isPile).map((pile) => describedPile(scene, pile))),
    el("div.data", null, fields.filter((field) => !isPile(field)).map(fact)),
  ];
}

const drawingOf = (view) => (view.plugin ? { middle: pluginMiddle } : DRAWINGS[view.game]);
