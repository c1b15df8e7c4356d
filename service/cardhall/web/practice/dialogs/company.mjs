// Who sits at the table, and the links that bring others to it.

/** @import { Child } from "../../base/types" */
/** @import { Player } from "../../base/wire" */
/** @import { Begun, Saved, TableKeys } from "../state/types" */
/**
 * @typedef {object} Errands What the buttons here ask the server for.
 * @property {(seat: number) => void} reinvite
 * @property {() => void} [downloadRecord]
 */

import { byId, el, fill } from "../../base/dom.mjs";
import { counted } from "../../base/text.mjs";
import { who } from "../../felt/words.mjs";
import { gameOf, isAwaited, isAway, isOver, isPlaying, latestFrame, ownSeat, seatNames } from "../state/saved.mjs";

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

/** @type {(player: Player, isOn: boolean) => Child} */
const facts = (player, isOn) => [
  player.bot && ` · the house's ${player.bot} bot`,
  isOn && isAway(player) && " · away",
  player.hints ? ` · took ${counted(player.hints, "hint")}` : null,
  player.timeouts > 0 && ` · ran out of time for ${counted(player.timeouts, "move")}`,
  Boolean(player.reinvited) && " · was invited again after the deal",
  player.resigned && (player.forfeited ? " · forfeited" : " · resigned"),
];

/** @type {(seat: number, player: Player, errands: Errands) => HTMLElement} */
function newLink(seat, player, errands) {
  const button = el(
    "button",
    { "data-key": `reinvite-${seat}`, onclick: () => errands.reinvite(seat) },
    "Make a new link",
  );
  const warning = player.joined ? "Whoever has taken this seat then loses it." : "The old link then stops working.";
  return el(
    "details",
    { "data-key": `astray-${seat}` },
    el("summary", null, "Did the link go astray?"),
    el("p.bar", null, el("span", null, warning), button),
  );
}

/** @type {(saved: Saved, table: TableKeys, errands: Errands) => HTMLElement[]} */
function seatLines(saved, table, errands) {
  const [names, own, isOn] = [seatNames(saved), ownSeat(saved), !isOver(saved)];
  return saved.players.map((player, seat) => {
    const invitation = !player.joined && table.invitations?.[seat];
    const fragment = `invitation=${invitation}&to=${gameOf(saved)}`;
    const mayReinvite = table.host_key && isOn && seat !== own && !(player.bot || player.played || player.resigned);
    return el(
      "li",
      null,
      who(names, seat),
      facts(player, isOn && seat !== own),
      invitation && [
        " · Send this link to one friend. It works once.",
        linkRow(`invitation-${seat}`, `Invitation to seat ${seat + 1}`, fragment),
      ],
      isAwaited(player) && !invitation && player.name !== "" && " · has not come yet",
      mayReinvite && newLink(seat, player, errands),
    );
  });
}

/** @type {(saved: Saved, table: TableKeys, errands: Errands) => Child} */
export function tableFacts(saved, table, errands) {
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
    el("ul.company", null, seatLines(saved, table, errands)),
    isLocal && table.invitations && saved.players.some(isAwaited) && el("p.note", null, LOCAL),
    el(
      "ul.company",
      null,
      table.spectator_key && el("li", null, "This link is for spectators, who see no hand.", spectators),
      ownSeat(saved) != null && el("li", null, elsewhere),
    ),
    el("p.note", null, SEED, el("code", null, table.seed_sha256), "."),
    isOver(saved) &&
      el("p.bar", null, el("button", { "data-key": "record", onclick: errands.downloadRecord }, "Download the record")),
  ];
}

/** @type {(saved: Begun, isStored: boolean, errands: Errands) => void} */
export function drawCompany(saved, isStored, errands) {
  fill(
    byId("company-text"),
    !isStored && el("p.alert", null, "This browser will not store the game, so you may lose it if you close the page."),
    saved.table ? tableFacts(saved, saved.table, errands) : el("p", null, PRACTICE),
  );
  byId("resign").hidden = !isPlaying(saved) || Boolean(latestFrame(saved).view.outcome);
}
