// The server's bearer token. It outlives a reload, but not the tab.

import { byId, say } from "../../base/dom.mjs";
import { ask } from "./dialogs.mjs";

export class Token {
  value = "";
  #key;
  /** @type {Promise<string> | null} */
  #asking = null;

  /** @param {string} path Of the server. Another under the same origin must not be sent this one's token. */
  constructor(path) {
    this.#key = `cardhall.token${path.replace(/\/$/, "")}`;
    try {
      this.value = sessionStorage.getItem(this.#key) ?? "";
    } catch {} // The browser allows no storage.
  }

  /**
   * False if the player has none to give.
   * @param {string} complaint What the page has just complained of, which the dialog would hide.
   */
  async ask(complaint) {
    say(byId("sign-in-trouble"), this.value ? "The server did not accept that token." : complaint);
    this.#asking ??= ask("sign-in");
    const answer = await this.#asking;
    this.#asking = null;
    if (!answer) return false;
    this.value = byId("token", HTMLInputElement).value.trim();
    try {
      sessionStorage.setItem(this.#key, this.value);
    } catch {}
    return true;
  }
}
