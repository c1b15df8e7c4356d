// The games that this browser has, as the lobby lists them.

/** @import { View } from "../../base/wire" */
/** @import { Server } from "../seats/calls.mjs" */
/** @import { Begun } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { isolated, withMinus } from "../../base/text.mjs";
import { primerOf } from "../dialogs/rules.mjs";
import { once } from "../play/taps.mjs";
import { forgetGame } from "../seats/storage.mjs";
import { isOver, isPlaying, latestFrame, seatNames } from "../state/saved.mjs";

/** @type {(saved: Begun, view: View) => string} */
function standingText(saved, view) {
  const scores = seatNames(saved).map((name, seat) => `${isolated(name)}\u00a0${withMinus(view.scores[seat])}`);
  return `, ${view.outcome ? "game over" : `round ${view.round}`}: ${scores.join(", ")}`;
}

/** @type {(server: Server, saved: Begun, forget: () => void) => HTMLElement} */
function gameLine(server, saved, forget) {
  const { view } = latestFrame(saved);
  const primer = primerOf(view.game);
  const standing = el("span", { "data-over": Boolean(view.outcome) }, standingText(saved, view));
  // A game goes on without its spectators. A player does not ask, since that would set the table's clock going.
  if (!isPlaying(saved) && !view.outcome) {
    server.call("TableService/GetTable", { key: saved.table?.key, after_step: view.step }).then(
      ({ observation }) => {
        standing.textContent = standingText(saved, observation.view);
        standing.toggleAttribute("data-over", Boolean(observation.view.outcome));
      },
      () => {}, // If the table has expired, "Go back" says so.
    );
  }
  const open = once(() => location.assign(`#game=${saved.id}`));
  // Anybody else resigns, so that the others are not left waiting.
  const mayForget = !isPlaying(saved) || isOver(saved) || saved.stuck || !primer;
  return el(
    "li.bar.panel",
    null,
    el("span", null, el("b", null, primer?.name ?? view.game), standing, !primer && " (not on this server now)"),
    mayForget && el("button", { onclick: once(forget) }, "Forget"),
    primer && el("button.primary", { onclick: open }, isOver(saved) ? "Open" : "Go back"),
  );
}

/** @type {(server: Server, games: Begun[]) => void} */
export function drawShelf(server, games) {
  /** @param {Begun} saved */
  const line = (saved) =>
    gameLine(server, saved, () => {
      forgetGame(saved);
      drawShelf(
        server,
        games.filter((each) => each !== saved),
      );
    });
  const lists = { unfinished: games.filter((saved) => !isOver(saved)), finished: games.filter(isOver) };
  for (const [id, listed] of Object.entries(lists)) {
    fill(byId(`${id}-list`), listed.map(line));
    byId(id).hidden = !listed.length;
  }
}
