// Building pages. Nothing here parses HTML, so text can only ever become text.

/** @import { Attributes, Child, ElementFor } from "./types" */

/**
 * The element that the page's HTML has under this id.
 * @type {<Kind extends HTMLElement = HTMLElement>(id: string, kind?: new () => Kind) => Kind}
 */
export function byId(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {never} */ (node);
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
export const find = (selector, within = document) => within.querySelector(selector);

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const findAll = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((node) => node instanceof HTMLElement);

/** @type {(event: Event) => Element} */
export const targetOf = ({ target }) => (target instanceof Element ? target : document.body);

/** @type {(child: Child) => (Node | string)[]} */
function present(child) {
  if (Array.isArray(child)) return child.flatMap(present);
  if (child == null || child === false) return [];
  return [typeof child === "number" ? String(child) : child];
}

/**
 * `el("p.note", {title: "t", onclick: f}, "text", child)`. What is null, undefined or false is left out.
 * @type {<Name extends string>(name: Name, attributes?: Attributes | null, ...children: Child[]) => ElementFor<Name>}
 */
export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
    else node.setAttribute(key, value === true ? "" : String(value));
  }
  node.append(...present(children));
  return /** @type {never} */ (node);
}

/**
 * Replaces a node's children. The keyboard's focus stays with whatever has the same `data-key`.
 * @type {(node: Element, ...children: Child[]) => void}
 */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  node.replaceChildren(...present(children));
  if (key) find(`[data-key="${CSS.escape(key)}"]`, node)?.focus({ preventScroll: true });
}

/**
 * Shows a line of text in its element, or hides the element if there is none.
 * @type {(node: HTMLElement, text: string) => void}
 */
export function say(node, text) {
  node.textContent = text;
  node.hidden = !text;
}

/** @type {(value: string | number, label: Child) => HTMLOptionElement} */
export const option = (value, label) => el("option", { value }, label);

/** @type {(items: Child[], between: string) => Child[]} */
export const joined = (items, between) => items.map((item, at) => [at > 0 && between, item]);
