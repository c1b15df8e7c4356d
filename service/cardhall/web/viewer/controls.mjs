// Joins the viewer to its buttons, its keys and the page's address.

/** @import { Library } from "./types" */

import { byId, targetOf } from "../base/dom.mjs";
import { saveShown } from "./position.mjs";
import { Viewer } from "./viewer.mjs";

/** @type {(viewer: Viewer, event: KeyboardEvent) => (() => unknown) | undefined} */
function actionFor(viewer, event) {
  const { key, shiftKey } = event;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const direction = key === "ArrowLeft" ? -1 : 1;
    return () => (shiftKey ? viewer.goByRound(direction) : viewer.goByMove(direction));
  }
  if (targetOf(event).matches("select")) return undefined;
  return {
    Home: () => viewer.go(0),
    End: () => viewer.go(Infinity),
    p: () => viewer.playOrPause(),
    d: () => viewer.otherSeating(),
    s: () => viewer.nextSeat(),
  }[key.length === 1 ? key.toLowerCase() : key];
}

/** @type {(viewer: Viewer, event: KeyboardEvent) => void} */
function onKey(viewer, event) {
  // In the report, the keys are the viewer's only while it has the focus or the middle of the window.
  const { top, bottom } = byId("viewer").getBoundingClientRect();
  const isOurs = byId("viewer").contains(targetOf(event)) || (top < innerHeight / 2 && bottom > innerHeight / 2);
  const hasModifier = event.ctrlKey || event.altKey || event.metaKey;
  const action = viewer.replay && isOurs && !hasModifier && actionFor(viewer, event);
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {Library} library */
export function startViewer(library) {
  const viewer = new Viewer(library);
  byId("round-back").onclick = () => viewer.goByRound(-1);
  byId("move-back").onclick = () => viewer.goByMove(-1);
  byId("run").onclick = () => viewer.playOrPause();
  byId("move-on").onclick = () => viewer.goByMove(1);
  byId("round-on").onclick = () => viewer.goByRound(1);
  byId("seating").onclick = () => viewer.otherSeating();
  byId("save").onclick = () => viewer.replay && saveShown(viewer.replay);
  const slider = byId("slider", HTMLInputElement);
  slider.oninput = () => viewer.go(slider.valueAsNumber);
  const seat = byId("seat", HTMLSelectElement);
  seat.onchange = () => viewer.seeAs(seat.value ? Number(seat.value) : null);
  const game = byId("game", HTMLSelectElement);
  game.onchange = () => game.value && viewer.choose(Number(game.value));
  addEventListener("keydown", (event) => onKey(viewer, event));
  // Both wait until the rest of the page is drawn, so that the viewer is in sight and stays where it is.
  addEventListener("hashchange", () => setTimeout(() => viewer.followAddress()));
  queueMicrotask(() => viewer.followAddress());
  return viewer;
}
