// What only the server of `cardhall play` has: the notes of the player's own bots, and the viewer.

/** @import { Note, Saved } from "../state/types" */
/** @import { Server } from "./calls.mjs" */

import { el } from "../../base/dom.mjs";

/**
 * Undefined if they cannot be had, which is no reason to hold up the game.
 * @type {(server: Server, saved: Saved, atOnce: boolean) => Promise<Note[] | undefined>}
 */
export function fetchNotes(server, saved, atOnce) {
  const body = new URLSearchParams({ key: saved.table?.key ?? "", ...(atOnce && { at_once: "1" }) });
  return fetch(`${server.home}play/notes`, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => undefined);
}

/**
 * By a form, so that the key is in no address.
 * @type {(server: Server, saved: Saved) => void}
 */
export function openViewer(server, saved) {
  const key = el("input", { type: "hidden", name: "key", value: saved.table?.key });
  const form = el("form", { method: "post", action: `${server.home}play/replay`, target: "_blank" }, key);
  document.body.appendChild(form).submit();
  form.remove();
}
