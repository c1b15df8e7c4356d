// A table at which not everybody has come, and so no card has been dealt.

/** @import { View } from "../../base/wire" */
/** @import { Saved, TableKeys } from "../state/types" */

import { byId, fill } from "../../base/dom.mjs";
import { counted } from "../../base/text.mjs";
import { isAwaited } from "../state/saved.mjs";
import { tableFacts } from "./company.mjs";
import { showScreen } from "./dialogs.mjs";
import { openRulesOf, primerOf } from "./rules.mjs";

/** @type {(saved: Saved, table: TableKeys, view: View, errands: {reinvite: (seat: number) => void, leave: () => void}) => void} */
export function drawWaiting(saved, table, view, errands) {
  const isForStrangers = Boolean(saved.wish?.strangers);
  const missing = saved.players.filter(isAwaited).length;
  showScreen("waiting", primerOf(view.game)?.name ?? view.game);
  byId("waiting-title").textContent = `Waiting for ${counted(missing, "more player")}`;
  byId("waiting-why").textContent = isForStrangers
    ? "You play whoever asks next for the same game, rules and clock."
    : "The cards are dealt when everybody has come.";
  fill(byId("waiting-text"), tableFacts(saved, table, errands));
  byId("waiting-rules").onclick = () => openRulesOf(view);
  const leave = byId("stop-waiting");
  leave.hidden = view.seat == null;
  leave.textContent = isForStrangers ? "Stop waiting" : "Cancel the table";
  leave.onclick = errands.leave;
}
