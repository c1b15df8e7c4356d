// Who sits at the table, and the links that bring others to it.

/** @import { Child } from "../../base/types" */
/** @import { Begun, TableKeys } from "../state/types" */

import { byId, el, fill } from "../../base/dom.mjs";
import { counted } from "../../base/text.mjs";
import { who } from "../../felt/words.mjs";
import { isAwaited, isOver, isPlaying, latestFrame, seatNames } from "../state/saved.mjs";

const PRACTICE =
  "This game is for practice. Your browser keeps it, hidden cards and all. To play with friends, start the server with --tables.";
const LOCAL =
  "This address works only on this computer. For friends elsewhere, open the page by an address that they can reach.";
const SEED =
  "Every shuffle follows from a seed that was fixed at the start. The record reveals it at the end, and its SHA-256 is ";

/**
 * A secret goes in the fragment, which a browser sends to no server.
 * @type {(key: string, label: string, fragment: string) => HTMLElement}
 */
function linkRow(key, label, fragment) {
  const link = `${location.origin}${location.pathname}#${fragment}`;
  const field = el("input", { value: link, readonly: true, "aria-label": label, "data-key": key });
  field.onfocus = () => field.select();
  const copy = el("button", null, "Copy");
  copy.onclick = async () => {
    field.select();
    // A page that came over plain HTTP has only the older call.
    await (navigator.clipboard?.writeText(link) ?? document.execCommand("copy"));
    copy.textContent = "Copied";
  };
  const share = () => navigator.share({ url: link }).catch(() => {}); // It rejects if the player thinks again.
  return el("div.bar", null, field, copy, "share" in navigator && el("button", { onclick: share }, "Share"));
}

/** @type {(saved: Begun, table: TableKeys) => HTMLElement[]} */
function seatLines(saved, table) {
  const names = seatNames(saved);
  return saved.players.map((player, seat) => {
    const invitation = !player.joined && table.invitations?.[seat];
    const fragment = `invitation=${invitation}&to=${saved.shown.view.game}`;
    return el(
      "li",
      null,
      who(names, seat),
      player.bot && ` · the house's ${player.bot} bot`,
      player.timeouts > 0 && ` · ran out of time for ${counted(player.timeouts, "move")}`,
      player.resigned && " · resigned",
      invitation && [
        " · Send this link to one friend. It works once.",
        linkRow(`invitation-${seat}`, `Invitation to seat ${seat + 1}`, fragment),
      ],
    );
  });
}

/** @type {(saved: Begun, table: TableKeys, download: () => void) => Child} */
function tableFacts(saved, table, download) {
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const spectators = linkRow("spectators", "Link for spectators", `key=${table.spectator_key}`);
  const elsewhere = el(
    "details",
    null,
    el("summary", null, "Play on from another device"),
    "Keep this link to yourself: it shows your cards.",
    linkRow("own", "Link to your seat", `key=${table.key}`),
  );
  return [
    el("ul.company", null, seatLines(saved, table)),
    isLocal && saved.players.some(isAwaited) && el("p.note", null, LOCAL),
    el(
      "ul.company",
      null,
      table.spectator_key && el("li", null, "Spectators see no hand.", spectators),
      saved.shown.view.seat != null && el("li", null, elsewhere),
    ),
    el("p.note", null, SEED, el("code", null, table.seed_sha256), "."),
    isOver(saved) &&
      el("p.bar", null, el("button", { "data-key": "record", onclick: download }, "Download the record")),
  ];
}

/** @type {(saved: Begun, isStored: boolean, download: () => void) => void} */
export function drawCompany(saved, isStored, download) {
  fill(
    byId("company-text"),
    !isStored && el("p.alert", null, "This browser will not store the game, so you may lose it if you close the page."),
    saved.table ? tableFacts(saved, saved.table, download) : el("p", null, PRACTICE),
  );
  byId("resign").hidden = !isPlaying(saved) || Boolean(latestFrame(saved).view.outcome);
}
