// Which screen is up, and the questions that the page asks.

import { byId } from "../../base/dom.mjs";

/** @type {(name: "opening" | "lobby" | "join" | "waiting" | "stage", title?: string) => void} */
export function showScreen(name, title = "") {
  if (document.body.dataset.screen !== name) {
    document.body.dataset.screen = name;
    for (const id of ["lobby", "join", "waiting", "stage"]) byId(id).hidden = id !== name;
    byId("menu").hidden = name !== "stage";
    document.title = "Cardhall";
    scrollTo(0, 0);
  }
  byId("title").textContent = title;
}

/** @param {string} id */
export const dialog = (id) => byId(id, HTMLDialogElement);

/**
 * Gives the value of the button that closed the dialog, or "".
 * @type {(id: string) => Promise<string>}
 */
export function ask(id) {
  const asked = dialog(id);
  asked.returnValue = "";
  asked.showModal();
  return new Promise((resolve) => asked.addEventListener("close", () => resolve(asked.returnValue), { once: true }));
}

export function closeDialogs() {
  for (const each of document.querySelectorAll("dialog")) if (each.id !== "sign-in") each.close();
}

/** A press beside a dialog closes it, unless it asks a question. */
export function watchBackdrops() {
  for (const each of document.querySelectorAll("dialog")) {
    if (!each.matches(".question")) each.addEventListener("click", ({ target }) => target === each && each.close());
  }
}
