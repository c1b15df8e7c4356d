// The script of a contest's pages, which are made on the server. It signs in and uploads.

/** @import { Sent } from "./live.mjs" */

import { startGames } from "#report/bot.mjs";
import { byId, find, findAll } from "#web/base/dom.mjs";
import { messageOf } from "#web/base/text.mjs";
import { keepFresh, localiseTimes, refresh, showOnly, tokenOf } from "./live.mjs";

/** @type {(address: string, headers: HeadersInit, body?: Blob) => Promise<void>} */
async function post(address, headers, body) {
  const response = await fetch(address, { method: "POST", headers, body });
  const answer = await response
    .json()
    .catch(() => ({ problem: `The server answered with status ${response.status}.` }));
  if (!response.ok) throw new Error(answer.problem);
}

/** A link holds its key after the #. It is exchanged for a cookie, and taken out of the address. */
async function signIn() {
  const key = location.hash.slice(1);
  // A link that is cut short must not show the page of whoever was signed in before.
  const isOwnPage = /\/(me|organiser)$/.test(location.pathname);
  const isLink = isOwnPage && location.href.includes("#") && !document.getElementById(key);
  if (!isLink && !/^[0-9a-f]{32,}$/.test(key)) return;
  history.replaceState(null, "", location.pathname);
  showOnly("");
  try {
    await post("session", { authorization: `Bearer ${encodeURIComponent(key)}` });
    location.reload();
  } catch (error) {
    showOnly(messageOf(error));
  }
}

/** @type {(form: HTMLFormElement, sent: Sent) => Promise<void>} */
async function upload(form, sent) {
  const [button, status] = [find("button", form), byId("sent")];
  button?.toggleAttribute("disabled", true);
  Object.assign(status, { className: "", textContent: "Sending…" });
  try {
    const query = form.entrant ? `?entrant=${form.entrant.value}` : ""; // The organiser's form names one.
    await post(`api/uploads${query}`, { "x-token": tokenOf(document) }, form.archive.files[0]);
    form.reset();
    status.textContent = query && "It has arrived. The table of entrants will show its verdict.";
    await refresh(sent);
  } catch (error) {
    Object.assign(status, { className: "alert", textContent: `The bot was not uploaded. ${messageOf(error)}` });
  }
  button?.toggleAttribute("disabled", false);
}

/** @type {(event: SubmitEvent, sent: Sent) => void} */
function onSubmit(event, sent) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm;
  if (form.id === "upload" || (question && !confirm(question))) event.preventDefault();
  if (form.id === "upload") upload(form, sent);
  // The field has no time zone, and the server does not know the reader's.
  for (const { dataset, value } of form.querySelectorAll("input")) {
    if (dataset.for && value) form[dataset.for].value = new Date(value).toISOString();
  }
}

const sent = new Map(findAll("[data-live]").map((part) => [part.id, part.innerHTML]));
localiseTimes(document);
addEventListener("submit", (event) => onSubmit(event, sent));
addEventListener("hashchange", signIn);
find("[data-back]")?.addEventListener("click", (event) => {
  if (history.length < 2) return;
  event.preventDefault();
  history.back();
});
signIn();
keepFresh(sent);
startGames();
