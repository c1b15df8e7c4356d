// The aim, the terms and the rules of a game, from primers.html and the manual.

const primerOf = (id) => ["primers", "plugin-primers"].map((each) => byId(each).content.querySelector(`[data-game="${id}"]`)).find(Boolean);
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

/** Opens the rules, at a term if one is named. */
function openRules(id, word) {
  const primer = primerOf(id);
  const terms = termsOf(id).map(copyWithCards);
  const wanted = terms.find((entry) => entry.dataset.words?.split("|").includes(word?.toLowerCase()));
  const { plugin, ...usual } = game?.saved.shown?.view.options ?? {};
  const options = game?.saved.shown && Object.entries({ ...usual, ...plugin });
  byId("rules-title").textContent = primer.dataset.name;
  fill(
    byId("rules-text"),
    copyWithCards(primer.querySelector(".aim")),
    el("h3", null, "Your turn"),
    copyWithCards(primer.querySelector("ol")),
    terms.length > 0 && [el("h3", null, "Terms"), el("dl", null, terms)],
    document.importNode(byId("keys").content, true),
    el(
      "details",
      null,
      el("summary", null, "The full rules"),
      copyWithCards(byId(`rules-${id}`).content),
      options && [
        el("h3", null, "At this table"),
        el("p", null, options.map(([name, value]) => `${name}: ${value}`).join(", ")),
      ],
    ),
  );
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
