// The address says what to show: #game=ID for a stored game, #invitation=… or #key=… for a link, and #new
// for the lobby. With none of these, the page goes back to the latest game that is not over.

/** The link says which game it is, since the server tells nothing until the invitation is used. */
function openInvitation(invitation, gameId) {
  showScreen("join");
  const primer = primerOf(gameId);
  byId("join-title").textContent = `You are invited to a game${primer ? ` of ${primer.dataset.name}` : ""}`;
  byId("guest").value = settings.name ?? "";
  byId("guest").focus();
  byId("join").onsubmit = (event) => {
    event.preventDefault();
    const name = byId("guest").value.trim();
    remember({ name });
    if (!game) openGame(invited(invitation, name));
  };
}

function followAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [id, invitation, key] = ["game", "invitation", "key"].map((name) => link.get(name));
  const isMeant = (saved) =>
    location.hash
      ? saved.id === id || saved.table?.invitation === invitation || saved.table?.key === key
      : !isOver(saved);
  const saved = storedGames().find(isMeant);
  closeGame();
  document.querySelectorAll("dialog[open]:not(#sign-in)").forEach((dialog) => dialog.close());
  showScreen("opening");
  if (saved) openGame(saved);
  else if ((invitation || key) && !HAS_TABLES) openLobby("That link leads to no table, as this server has none.");
  else if (invitation) openInvitation(invitation, link.get("to"));
  else if (key) openGame(newSavedGame({ table: { key } }));
  else
    openLobby(
      id
        ? "This browser does not hold that game, or a later release stored it. To join a friend's game, ask for an invitation."
        : "",
    );
}

/** At a game's start, a host needs the invitations. A guest has not seen the lobby, and may not know the game. */
function welcome() {
  const { wish, shown } = game.saved;
  const known = settings.known ?? [];
  if (wish && awaitedFriends().length) openCompany();
  if (!wish && isPlaying(game.saved) && !known.includes(shown.view.game)) openRules(shown.view.game);
  remember({ known: [...new Set([...known, shown.view.game])] });
}

/** A table goes on to show the result. A game that only this browser keeps has none, and is thrown away. */
async function resign() {
  const { saved, seat } = game;
  if (saved.table) {
    await seat.resign().catch((error) => {
      if (error.reason !== "GAME_OVER") throw error;
    });
  } else {
    closeGame();
    forgetGame(saved);
    openLobby();
  }
}

async function askToResign() {
  const { table, players } = game.saved;
  const ends = players.filter((player) => !player.resigned).length === 2;
  const atTable = ends ? "The game ends now, and you lose it." : "You are placed last, and a house bot plays your hand.";
  byId("resigning-text").textContent = table ? atTable : "The game ends now, and is not kept.";
  byId("company").close();
  if (await ask("resigning")) await resign();
}

async function newGame() {
  const { saved } = game;
  const answer = isOver(saved) || !isPlaying(saved) ? "later" : await ask("leave");
  if (answer === "resign") await resign();
  else if (answer) openLobby();
}

byId("new-game").onclick = once(() => attempt(newGame));
byId("resign").onclick = once(() => attempt(askToResign));
byId("open-rules").onclick = once(() => openRules(game.saved.shown.view.game));
byId("open-sheet").onclick = once(openSheet);
byId("open-company").onclick = once(openCompany);
addEventListener("hashchange", followAddress);
// Another tab may have played on in a game that this browser keeps.
addEventListener("focus", () => {
  const stored = game?.saved.browser && storedGame(game.saved.id);
  if (stored && latestStep(stored) > latestStep(game.saved)) openGame(stored);
});
followAddress();
