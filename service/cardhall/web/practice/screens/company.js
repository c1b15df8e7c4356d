// Who sits at the table, the links that bring others to it, and the game's record.

/** A secret goes in the fragment, which a browser sends to no server. */
const linkTo = (kind, secret) => `${location.origin}${location.pathname}#${kind}=${secret}`;

function linkRow(key, label, link) {
  const field = el("input", {
    value: link,
    readonly: true,
    "aria-label": label,
    "data-key": key,
    onfocus: () => field.select(),
  });
  const copy = async ({ target }) => {
    field.select();
    // A page that came over plain HTTP has only the older call.
    await (navigator.clipboard?.writeText(link) ?? document.execCommand("copy"));
    target.textContent = "Copied";
  };
  const share = () => navigator.share({ url: link }).catch(() => {}); // It rejects if the player thinks again.
  return el(
    "div.bar",
    null,
    field,
    el("button", { onclick: copy }, "Copy"),
    navigator.share && el("button", { onclick: share }, "Share"),
  );
}

async function downloadRecord() {
  const { record } = await call("TableService/GetRecord", { key: game.saved.table.key }, game.stop.signal);
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(record)}\n`], { type: "application/json" }));
  el("a", { href, download: `${record.game}.json` }).click();
}

function tableFacts({ table, players, shown }) {
  const names = seatNames();
  const seatLine = (player, seat) => {
    const invitation = !player.joined && table.invitations?.[seat];
    const late = player.timeouts > 0 && ` · ran out of time for ${counted(player.timeouts, "move")}`;
    return el(
      "li",
      null,
      who(names, seat),
      player.bot && ` · the house's ${player.bot} bot`,
      late,
      player.resigned && " · resigned",
      invitation && [
        " · Send this link to one friend. It works once.",
        linkRow(`invitation-${seat}`, `Invitation to seat ${seat + 1}`, `${linkTo("invitation", invitation)}&to=${shown.view.game}`),
      ],
    );
  };
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    el("ul.company", null, players.map(seatLine)),
    isLocal &&
      awaitedFriends().length > 0 &&
      el(
        "p.note",
        null,
        "This address works only on this computer. For friends elsewhere, open the page by an address that they can reach.",
      ),
    el(
      "ul.company",
      null,
      table.spectator_key &&
        el(
          "li",
          null,
          "Spectators see no hand.",
          linkRow("spectators", "Link for spectators", linkTo("key", table.spectator_key)),
        ),
      shown.view.seat != null &&
        el(
          "li",
          null,
          el(
            "details",
            null,
            el("summary", null, "Play on from another device"),
            "Keep this link to yourself: it shows your cards.",
            linkRow("own", "Link to your seat", linkTo("key", table.key)),
          ),
        ),
    ),
    el(
      "p.note",
      null,
      "Every shuffle follows from a seed that was fixed at the start. The record reveals it at the end, and its SHA-256 is ",
      el("code", null, table.seed_sha256),
      ".",
    ),
    shown.view.outcome &&
      el(
        "p.bar",
        null,
        el("button", { "data-key": "record", onclick: () => attempt(downloadRecord) }, "Download the record"),
      ),
  ];
}

function drawCompany() {
  const practice =
    "This game is for practice. Your browser keeps it, hidden cards and all. To play with friends, start the server with --tables.";
  fill(
    byId("company-text"),
    !game.isStored &&
      el("p.alert", null, "This browser will not store the game, so you may lose it if you close the page."),
    game.saved.table ? tableFacts(game.saved) : el("p", null, practice),
  );
  byId("resign").hidden = !isPlaying(game.saved) || Boolean(latestFrame(game.saved).view.outcome);
}

function openCompany() {
  drawCompany();
  byId("pace").value = settings.pace ?? 750;
  byId("company").showModal();
}

byId("pace").onchange = ({ target }) => remember({ pace: Number(target.value) });
