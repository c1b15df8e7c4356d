// The script of the page where people play.

/** @import { Begun } from "../state/types" */

import { byId } from "../../base/dom.mjs";
import { watchBackdrops } from "../dialogs/dialogs.mjs";
import { openRulesOf } from "../dialogs/rules.mjs";
import { openSheet } from "../dialogs/sheet.mjs";
import { once, watchTaps } from "../play/taps.mjs";
import { remember } from "../seats/storage.mjs";
import { App } from "./app.mjs";

const app = new App(JSON.parse(byId("offers").textContent));

/** @param {(saved: Begun) => void} action */
const withGame = (action) => once(() => app.session?.stage && action(app.session.stage.game.saved));

byId("new-game").onclick = once(() => app.attempt(() => app.askToLeave()));
byId("to-lobby").onclick = once(() => app.attempt(() => app.askToLeave()));
byId("resign").onclick = once(() => app.attempt(() => app.askToResign()));
byId("open-rules").onclick = withGame((saved) => openRulesOf(saved.shown.view));
byId("open-sheet").onclick = withGame(openSheet);
byId("open-company").onclick = once(() => app.session?.openCompany());
byId("pace").onchange = () => remember(app.settings, { pace: Number(byId("pace", HTMLSelectElement).value) });
byId("notes-at-once").onchange = () => app.session?.showNotesAtOnce(byId("notes-at-once", HTMLInputElement).checked);
addEventListener("error", (event) => event.error && app.onFault(event.error));
addEventListener("unhandledrejection", (event) => app.onFault(event.reason));
addEventListener("hashchange", () => app.followAddress());
addEventListener("focus", () => app.catchUp());
watchTaps();
watchBackdrops();
app.followAddress();
