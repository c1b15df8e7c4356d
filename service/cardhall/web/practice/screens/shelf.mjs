// The games that this browser has, as the lobby lists them.

/** @import { Observation } from "../../base/wire" */
/** @import { Server } from "../seats/calls.mjs" */
/** @import { Saved } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { isolated, withMinus } from "../../base/text.mjs";
import { primerOf } from "../dialogs/rules.mjs";
import { once } from "../play/taps.mjs";
import { isRefusal } from "../seats/connect.mjs";
import { forgetGame } from "../seats/storage.mjs";
import { gameOf, hasBegun, isOver, isPlaying, latestFrame, latestStep, ownSeat, seatNames } from "../state/saved.mjs";

const ASK_MS = 10_000;

/**
 * How a game stands, as a code and in words.
 * @type {(saved: Saved, seen: Pick<Observation, "view" | "legal"> | undefined) => [string, string]}
 */
function standing(saved, seen) {
  if (!seen || seen.view.step < 0) return ["waiting", ", waiting for players"];
  const { view, legal } = seen;
  const scores = seatNames(saved).map((name, seat) => `${isolated(name)}\u00a0${withMinus(view.scores[seat])}`);
  if (view.outcome) {
    const { places } = view.outcome;
    const first = seatNames(saved).filter((_, seat) => places[seat] === 1);
    return ["over", `, ${first.length === 1 ? `${isolated(first[0])} won` : "a tie"}: ${scores.join(", ")}`];
  }
  const [code, turn] = legal.length ? ["yours", ", your turn"] : ["theirs", ""];
  return [code, `${turn}, round ${view.round}: ${scores.join(", ")}`];
}

/** @type {(server: Server, saved: Saved, forget: () => void) => HTMLElement} */
function gameLine(server, saved, forget) {
  const [game, seat] = [gameOf(saved), ownSeat(saved)];
  const primer = primerOf(game);
  const words = el("span", null);
  const forgetting = el("button", { onclick: once(forget) }, "Forget");
  /** @param {[string, string]} told */
  function tell([code, text]) {
    words.dataset.standing = code;
    words.textContent = text;
    // Anybody else resigns, so that the others are not left waiting.
    const isOut = seat == null || saved.players[seat].resigned || saved.stuck || !primer;
    forgetting.hidden = !(isOut || code === "over" || code === "gone");
  }
  tell(standing(saved, hasBegun(saved) ? latestFrame(saved) : undefined));
  // A table's game goes on while the page is away, and so does its clock.
  const ask = () =>
    server.call("TableService/GetTable", { key: saved.table?.key, after_step: latestStep(saved) }).then(
      ({ observation, seats, status }) => {
        tell(status === "cancelled" ? ["gone", ", cancelled"] : standing({ ...saved, players: seats }, observation));
        if (status === "waiting" || status === "playing") setTimeout(() => words.offsetParent && ask(), ASK_MS);
      },
      (error) => isRefusal(error, "BAD_KEY") && tell(["gone", ", but your link no longer works"]),
    );
  // Where nobody forfeits, the clock waits for an absent player, and a question would set it going.
  const clockMayWait = hasBegun(saved) && isPlaying(saved) && !saved.table?.timeouts_allowed;
  if (saved.table && !isOver(saved) && !clockMayWait) ask();
  const open = once(() => location.assign(`#game=${saved.id}`));
  return el(
    "li.bar.panel",
    null,
    el("span", null, el("b", null, primer?.name ?? game), words, !primer && " (not on this server now)"),
    forgetting,
    primer && el("button.primary", { onclick: open }, isOver(saved) ? "Open" : "Go back"),
  );
}

/** @type {(server: Server, games: Saved[]) => void} */
export function drawShelf(server, games) {
  /** @param {Saved} saved */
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
