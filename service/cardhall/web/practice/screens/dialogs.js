// Which screen is up, the questions that the page asks, and what it says when something fails.

function showScreen(name, title = "") {
  if (document.body.dataset.screen !== name) {
    document.body.dataset.screen = name;
    for (const id of ["lobby", "join", "stage"]) byId(id).hidden = id !== name;
    byId("menu").hidden = name !== "stage";
    document.title = "Cardhall";
    if (name === "stage") complain("");
  }
  byId("title").textContent = title;
}

/** Gives the value of the button that closed the dialog, or "". */
function ask(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** The server's bearer token. It outlives a reload, but not the tab. */
let token = "";
let signingIn = null;
try {
  token = sessionStorage.getItem("cardhall.token") ?? "";
} catch {} // The browser allows no storage.

/** False if the player has none to give. */
async function askForToken() {
  // The dialog would hide whatever the page has just complained of.
  const text = token ? "The server did not accept that token." : complaint;
  Object.assign(byId("sign-in-trouble"), { textContent: text, hidden: !text });
  const answer = await (signingIn ??= ask("sign-in"));
  signingIn = null;
  if (!answer) return false;
  token = byId("token").value.trim();
  try {
    sessionStorage.setItem("cardhall.token", token);
  } catch {}
  return true;
}

let complaint = "";

function complain(words = complaint) {
  complaint = words;
  const text = game?.saved.shown ? "" : (connectionTrouble() ?? complaint);
  Object.assign(byId("trouble"), { textContent: text, hidden: !text });
}

const DEAD_LINKS = {
  BAD_KEY: "That link leads to no table. It may be mistyped, or the table may have expired.",
  BAD_INVITATION: "That invitation leads to no table. It may be mistyped, or the table may have expired.",
  INVITATION_USED: "Somebody has used that invitation already. Each works once, in one browser.",
};

/** Runs a step that calls the server. If the server refuses it, the player is told why. */
async function attempt(step) {
  try {
    await step();
  } catch (error) {
    if (error.name === "AbortError") return; // The player has left that game.
    if (!(error instanceof Refusal)) throw error;
    const other =
      error.reason === "BAD_TOKEN"
        ? "Here only the holder of the server's token may start a game."
        : `The server refused: ${error.message}.`;
    const words = DEAD_LINKS[error.reason] ?? other;
    if (game?.saved.shown && !DEAD_LINKS[error.reason]) return advise("refusal", words, error.reason);
    if (game && (DEAD_LINKS[error.reason] || !game.saved.table?.key)) forgetGame(game.saved);
    byId("trouble").dataset.code = error.reason;
    // The lobby's own failure must not open the lobby again.
    if (game) openLobby(words);
    else complain(words);
  }
}

// A press beside a dialog closes it.
for (const dialog of document.querySelectorAll("dialog:not(.question)")) {
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
}
