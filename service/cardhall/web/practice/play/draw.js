// Puts the game on the screen.

/** By seat: in a stored game, or in the one on the screen. */
function seatNames({ players, shown } = game.saved) {
  const bots = players.filter((player) => player.bot);
  return players.map((player, seat) => {
    if (seat === shown.view.seat) return "You";
    if (player.bot) return bots.length > 1 ? `Bot ${"ABCDEFGH"[bots.indexOf(player)]}` : "Bot";
    return player.name || (player.joined ? `Player ${seat + 1}` : "Empty seat");
  });
}

function clockText() {
  const seconds = Math.max(0, Math.ceil((game.deadline - Date.now()) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function sceneNow() {
  const { view, events: told, explanation } = game.saved.shown;
  // After a break a frame may tell of many moves, and only the last is fresh.
  const events = told.filter((event) => event.step === told.at(-1).step);
  const isSeated = view.seat != null;
  const own = (value) => view.scores.map((_, seat) => (seat === view.seat ? value : undefined));
  const scene = {
    view,
    events,
    explanation,
    names: seatNames(),
    hands: own(view.hand),
    held: own(view.held_move),
    near: view.seat ?? 0,
    resigned: game.saved.players.map((player) => player.resigned),
  };
  if (isPlaying(game.saved)) scene.control = control;
  if (isSeated)
    Object.assign(scene, { ownHand: () => ownHand(scene), tools: isPlaying(game.saved) && handTools(scene) });
  if (game.deadline) scene.clock = el("span", { id: "clock-left", role: "timer" }, clockText());
  return scene;
}

/** Shrinks the cards in the middle until they fit, or are as small as can be read. */
function fitMiddle() {
  const middle = document.querySelector("#felt .middle");
  if (!middle) return;
  const overflows = () => middle.scrollHeight > middle.clientHeight + 1;
  for (let fit = 0.9; fit > 0.35 && overflows(); fit -= 0.1) middle.style.setProperty("--fit", fit);
  if (!overflows()) return;
  // Only now, since a box that scrolls would cut off the cards that glide into it.
  middle.style.overflowY = "auto";
  if (!middle.querySelector("[data-key]")) middle.tabIndex = 0;
}

/** Only when there is news, so that the player can scroll back meanwhile. */
function drawSide() {
  const { story, players } = game.saved;
  if (game.side?.story === story && game.side.players === players) return;
  game.side = { story, players };
  fill(byId("side-sheet"), scoreSheet(false));
  fill(byId("story"), storyLines());
  for (const id of ["side-sheet", "story"]) byId(id).scrollTop = byId(id).scrollHeight;
}

function draw() {
  clearTimeout(game.redrawing);
  if (isPressing()) {
    game.redrawing = setTimeout(draw, 30);
    return;
  }
  const { saved } = game;
  const { view } = saved.shown;
  const [stage, felt] = [byId("stage"), byId("felt")];
  const hadFocus = lastKey && (stage.contains(document.activeElement) || document.activeElement === document.body);
  showScreen("stage", primerOf(view.game).dataset.name);
  // These come first, since the table gets the room that they leave.
  fill(byId("actions"), actions());
  drawAdvice();
  drawTable(felt, sceneNow());
  const scoring = felt.querySelector(".showdown");
  if (scoring) felt.tabIndex = 0;
  else felt.removeAttribute("tabindex");
  felt.querySelectorAll(".why, .heading, .showdown h2").forEach(linkTerms);
  drawSide();
  fitMiddle();
  setTabStops();
  if (hadFocus && !stage.contains(document.activeElement)) restoreFocus();
  const turn = legalMoves().length ? "yours" : "theirs";
  Object.assign(stage.dataset, { step: view.step, turn: view.outcome ? "over" : scoring ? "scoring" : turn });
  document.title = `${turn === "yours" ? "Your turn · " : ""}${byId("title").textContent} · Cardhall`;
  if (isPlaying(saved) && !scoring) fetchArrangement();
}

setInterval(() => game?.deadline && byId("clock-left")?.replaceChildren(clockText()), 500);
addEventListener("resize", () => game?.saved.shown && draw());
