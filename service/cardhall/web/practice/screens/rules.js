// The aim, the terms and the rules of a game, from primers.html and the manual.

const primerOf = (id) =>
  ["primers", "plugin-primers"].flatMap((each) => [...byId(each).content.children]).find((each) => each.dataset.game === id);
const isPlugin = (id) => "plugin" in primerOf(id).dataset;
const termsOf = (id) => isPlugin(id) ? [] : [...byId("terms").content.children].filter((entry) => new RegExp(entry.dataset.games).test(id));

/** Puts `replace(text)` in the place of each text in the node. */
function rewriteTexts(node, replace) {
  for (const child of [...node.childNodes]) {
    if (child.nodeType === Node.TEXT_NODE) child.replaceWith(...replace(child.data));
    else if (!child.matches?.(".who, .mention, .term")) rewriteTexts(child, replace);
  }
  return node;
}

const copyWithCards = (node) => rewriteTexts(document.importNode(node, true), withCards);

/** Those of the game on the screen, or else those in the lobby's form. */
function optionsNow() {
  const { plugin, ...usual } = game?.saved.shown?.view.options ?? chosenOptions();
  return { ...usual, ...plugin };
}

const optionValue = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : value);

/** Fits the rules to a game's options: see primers.html. In the manual's text, an option's name gets its value. */
function applyOptions(node, id, options) {
  for (const each of node.querySelectorAll("[data-games]")) if (!new RegExp(each.dataset.games).test(id)) each.remove();
  for (const each of node.querySelectorAll("[data-if]")) if (!options[each.dataset.if]) each.remove();
  for (const each of node.querySelectorAll("[data-unless]")) if (options[each.dataset.unless]) each.remove();
  for (const each of node.querySelectorAll("var")) each.textContent = options[each.textContent];
  for (const each of node.querySelectorAll("code")) {
    const name = each.textContent;
    if (Object.hasOwn(options, name)) each.textContent = `${spaced(name)} (${optionValue(options[name])})`;
  }
}

/** The house rules that are on, under a heading, or nothing if none is. */
function houseRules(id, options) {
  const isOn = ({ dataset }) =>
    dataset.game === id && Object.hasOwn(options, dataset.option) && options[dataset.option] !== JSON.parse(dataset.default);
  const on = [...byId("house-rules").content.children].filter(isOn);
  if (!on.length) return [];
  return [el("h3", null, "House rules"), el("p", null, "These are on, and override the rules that follow."), ...on.map(copyWithCards)];
}

/** Opens the rules, at a term if one is named. */
function openRules(id, word) {
  const primer = primerOf(id);
  const terms = termsOf(id).map(copyWithCards);
  const wanted = terms.find((entry) => entry.dataset.words?.split("|").includes(word?.toLowerCase()));
  const options = optionsNow();
  const optionLine = ([name, value]) => el("li", null, `${capital(spaced(name))}: ${optionValue(value)}`);
  byId("rules-title").textContent = primer.dataset.name;
  fill(
    byId("rules-text"),
    copyWithCards(primer.querySelector(".aim")),
    houseRules(id, options),
    el("h3", null, "Your turn"),
    copyWithCards(primer.querySelector("ol")),
    [...primer.querySelectorAll(".more")].map(copyWithCards),
    terms.length > 0 && [el("h3", null, "Terms"), el("dl", null, terms)],
    document.importNode(byId("keys").content, true),
    el(
      "details",
      null,
      el("summary", null, "The full rules"),
      copyWithCards(byId(`rules-${id}`).content),
      el("h3", null, "At this table"),
      el("ul.options", null, Object.entries(options).map(optionLine)),
    ),
  );
  applyOptions(byId("rules-text"), id, options);
  byId("rules").showModal();
  byId("rules-text").scrollTop = 0;
  wanted?.setAttribute("aria-current", "true");
  wanted?.scrollIntoView({ block: "center" });
}

/** A word that explains itself when it is pressed. The keyboard has the Rules button for that. */
const term = (word) =>
  el("button.term", { tabindex: -1, onclick: () => openRules(game.saved.shown.view.game, word) }, word);

function linkTerms(node) {
  const words = termsOf(game.saved.shown.view.game).flatMap((entry) => entry.dataset.words?.split("|") ?? []);
  if (!words.length) return node;
  const pattern = new RegExp(`\\b(${words.sort((a, b) => b.length - a.length).join("|")})\\b`, "i");
  return rewriteTexts(node, (text) => text.split(pattern).map((part, at) => (at % 2 ? term(part) : part)));
}
