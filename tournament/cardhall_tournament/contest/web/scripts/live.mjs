// Keeps the parts of a page that are marked data-live fresh.

import { byId, find, findAll, say } from "#web/base/dom.mjs";

const BUSY_MS = 1000;
const CALM_MS = 5000;
/** @type {Intl.DateTimeFormatOptions} */
const TIME_FORMAT = {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};

/** @typedef {Map<string, string>} Sent Each live part by its id, as the server last sent it. */

/** @param {ParentNode} part */
export function localiseTimes(part) {
  for (const time of part.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], TIME_FORMAT);
  }
}

/** @param {HTMLElement} part */
function isInUse(part) {
  const isTyping = [...part.querySelectorAll("input"), ...part.querySelectorAll("select")].some(
    ({ type, value }) => !["hidden", "file"].includes(type) && value,
  );
  const selection = getSelection();
  const isReading = selection && !selection.isCollapsed && part.contains(selection.anchorNode);
  return isTyping || isReading || part.matches(":active");
}

/**
 * What the reader has opened, scrolled to or focused stays as it is.
 * @type {(old: HTMLElement, fresh: Element) => void}
 */
function replacePart(old, fresh) {
  const opened = [...old.querySelectorAll("details")].map(({ id, open }) => ({ id, open }));
  const scrolled = findAll(".scroll", old).map(({ id, scrollTop }) => ({ id, scrollTop }));
  const focusable = () => findAll("a, button, summary, input, [tabindex]", old);
  const focused = focusable().findIndex((each) => each.matches(":focus"));
  old.replaceChildren(...fresh.childNodes);
  for (const { id, ...state } of [...opened, ...scrolled]) Object.assign(document.getElementById(id) ?? {}, state);
  focusable()[focused]?.focus({ preventScroll: true });
  localiseTimes(old);
}

/**
 * It goes with forms, and differs for each key.
 * @param {Document} page
 */
export const tokenOf = (page) => find("main", page)?.dataset.token ?? "";

/**
 * Takes away a page that is no longer the reader's. The header stays, to lead on.
 * @param {string} text
 */
export function showOnly(text) {
  find("main")?.replaceChildren(byId("trouble"));
  say(byId("trouble"), text);
}

/** @param {Sent} sent */
export async function refresh(sent) {
  try {
    const response = await fetch(location.pathname + location.search, { signal: AbortSignal.timeout(20_000) });
    if (!response.ok && response.status !== 401) throw new Error();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!find("main [data-live]")) return; // It was taken away meanwhile.
    if (!response.ok) return showOnly(find("#refusal .alert", page)?.textContent ?? "You are not signed in.");
    if (tokenOf(page) !== tokenOf(document)) {
      return showOnly("Another link has been opened in this browser. Load this page again to see its page.");
    }
    for (const fresh of page.querySelectorAll("[data-live]")) {
      const old = document.getElementById(fresh.id);
      if (!old || sent.get(old.id) === fresh.innerHTML || isInUse(old)) continue;
      sent.set(old.id, fresh.innerHTML);
      replacePart(old, fresh);
    }
    say(byId("trouble"), "");
  } catch {
    say(byId("trouble"), "This page cannot be brought up to date just now. It will keep trying.");
  }
}

/** @param {Sent} sent */
export async function keepFresh(sent) {
  const isLive = () => find("main [data-live]");
  let last = Date.now();
  while (isLive()) {
    await new Promise((wake) => setTimeout(wake, BUSY_MS));
    const isWaiting = find('[data-status="queued"], [data-status="checking"]');
    if (document.hidden || !isLive() || (!isWaiting && Date.now() < last + CALM_MS)) continue;
    await refresh(sent);
    last = Date.now();
  }
}
