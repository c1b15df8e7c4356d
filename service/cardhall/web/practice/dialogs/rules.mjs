// The aim, the terms and the rules of a game, from primers.html and the manual.

/** @import { Child } from "../../base/types" */
/** @import { View } from "../../base/wire" */
/** @import { Sentences } from "../../felt/types" */
/** @import { OptionValues } from "../state/types" */

import { byId, el, fill, findAll } from "../../base/dom.mjs";
import { capital, spaced } from "../../base/text.mjs";
import { withCards } from "../../felt/cards.mjs";
import { dialog } from "./dialogs.mjs";

/** @param {string} id */
const template = (id) => byId(id, HTMLTemplateElement).content;

/** @param {string} id Of a template. */
const entries = (id) => [...template(id).children].filter((entry) => entry instanceof HTMLElement);

/**
 * What the page knows of a game, if the server has it.
 * @param {string} id
 */
export function primerOf(id) {
  const node = ["primers", "plugin-primers"].flatMap(entries).find((each) => each.dataset.game === id);
  if (!node) return undefined;
  const { name = id, cards = "", motto, sentences } = node.dataset;
  const aim = node.querySelector(".aim")?.textContent ?? "";
  return { node, name, cards: cards.split(" "), motto, aim, sentences, isPlugin: "plugin" in node.dataset };
}

/** @type {(view: View) => Sentences | undefined} */
export const pluginSentences = (view) => view.plugin && JSON.parse(primerOf(view.game)?.sentences ?? "{}");

/** @type {(node: HTMLElement, id: string) => boolean} */
const isAbout = (node, id) => new RegExp(node.dataset.games ?? "").test(id);

/** @param {string} id */
const termsOf = (id) => (primerOf(id)?.isPlugin ? [] : entries("terms").filter((entry) => isAbout(entry, id)));

/**
 * Puts `replace(text)` in the place of each text in the node.
 * @type {<Kind extends Node>(node: Kind, replace: (text: string) => (Node | string)[]) => Kind}
 */
function rewriteTexts(node, replace) {
  for (const child of [...node.childNodes]) {
    if (child instanceof Text) child.replaceWith(...replace(child.data));
    else if (child instanceof Element && !child.matches(".who, .mention, .term")) rewriteTexts(child, replace);
  }
  return node;
}

/** @type {<Kind extends Node>(node: Kind) => Kind} */
const copyWithCards = (node) => rewriteTexts(document.importNode(node, true), withCards);

/** @param {number | boolean} value */
const optionValue = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : String(value));

/**
 * Fits the rules to a game's options: see primers.html. In the manual's text, an option's name gets its value.
 * @type {(node: HTMLElement, id: string, options: OptionValues) => void}
 */
function applyOptions(node, id, options) {
  for (const each of findAll("[data-games]", node)) if (!isAbout(each, id)) each.remove();
  for (const each of findAll("[data-if]", node)) if (!options[each.dataset.if ?? ""]) each.remove();
  for (const each of findAll("[data-unless]", node)) if (options[each.dataset.unless ?? ""]) each.remove();
  for (const each of findAll("var", node)) each.textContent = String(options[each.textContent]);
  for (const each of findAll("code", node)) {
    const name = each.textContent;
    if (Object.hasOwn(options, name)) each.textContent = `${spaced(name)} (${optionValue(options[name])})`;
  }
}

/**
 * The house rules that are on, under a heading, or nothing if none is.
 * @type {(id: string, options: OptionValues) => Child}
 */
function houseRules(id, options) {
  const on = entries("house-rules").filter(
    ({ dataset: { game, option = "", default: usual } }) =>
      game === id && Object.hasOwn(options, option) && JSON.stringify(options[option]) !== usual,
  );
  const note = el("p", null, "These are on, and override the rules that follow.");
  return on.length > 0 && [el("h3", null, "House rules"), note, on.map(copyWithCards)];
}

/**
 * Opens the rules, at a term if one is named.
 * @type {(id: string, options: OptionValues, word?: string) => void}
 */
export function openRules(id, options, word = "") {
  const primer = primerOf(id);
  if (!primer) return;
  /** @param {string} selector */
  const copied = (selector) => findAll(selector, primer.node).map(copyWithCards);
  const terms = termsOf(id).map(copyWithCards);
  const wanted = terms.find((entry) => entry.dataset.words?.split("|").includes(word.toLowerCase()));
  const lines = Object.entries(options).map(([name, value]) =>
    el("li", null, `${capital(spaced(name))}: ${optionValue(value)}`),
  );
  byId("rules-title").textContent = primer.name;
  fill(
    byId("rules-text"),
    copied(".aim"),
    houseRules(id, options),
    el("h3", null, "Your turn"),
    copied("ol, .more"),
    terms.length > 0 && [el("h3", null, "Terms"), el("dl", null, terms)],
    document.importNode(template("keys"), true),
    el(
      "details",
      null,
      el("summary", null, "The full rules"),
      copyWithCards(template(`rules-${id}`)),
      el("h3", null, "At this table"),
      el("ul.options", null, lines),
    ),
  );
  applyOptions(byId("rules-text"), id, options);
  dialog("rules").showModal();
  byId("rules-text").scrollTop = 0;
  wanted?.setAttribute("aria-current", "true");
  wanted?.scrollIntoView({ block: "center" });
}

/** @type {(view: View, word?: string) => void} */
export function openRulesOf(view, word) {
  const { plugin, ...usual } = view.options;
  openRules(view.game, /** @type {OptionValues} */ ({ ...usual, ...plugin }), word);
}

/**
 * A word that explains itself when it is pressed. The keyboard has the Rules button for that.
 * @type {(view: View, word: string) => HTMLElement}
 */
export const term = (view, word) => el("button.term", { tabindex: -1, onclick: () => openRulesOf(view, word) }, word);

/** @type {(view: View, node: HTMLElement) => HTMLElement} */
export function linkTerms(view, node) {
  const words = termsOf(view.game).flatMap((entry) => entry.dataset.words?.split("|") ?? []);
  if (!words.length) return node;
  const pattern = new RegExp(`\\b(${words.sort((a, b) => b.length - a.length).join("|")})\\b`, "i");
  return rewriteTexts(node, (text) => text.split(pattern).map((part, at) => (at % 2 ? term(view, part) : part)));
}
