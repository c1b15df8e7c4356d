// The replay viewer. Where it stands is kept in the address: #game=ID&move=N, or &round=N, and &seat=N.

const STORY_REACH = 100; // A round can have thousands of moves; the story lists so many each way.

let offered = GAMES.filter(canShow); // The games to choose from.
let game = null;
let seatings = [];
let stops = [];
let at = 0;
let seenAs = null; // A bot's key, which is followed from game to game.
let seat = null; // That bot's in this game. null: all hands are open.
let player = null;
let opening = 0;
let remembering = null;

const isOpen = (each) => seat === null || each === seat;
const linkWith = (where) => hashOf({ ...aroundViewer(), game: game.id, ...where, seat });
const linkTo = (stop) => linkWith(stop.isDeal ? { round: stop.round } : { move: stop.move });
const alertWith = (text) => Object.assign(byId("lost"), { hidden: !text, textContent: text });

/** Fills the list of games. The one on the table is always in it. */
function offer(games = offered) {
  offered = games;
  const isListed = games.some((each) => each.id === game?.id);
  const options = games.map((each, index) => option(index, gameLabel(each, index)));
  fill(byId("game"), options, !isListed && option("", game ? gameLabel(game, games.length) : "Choose a game"));
  const index = games.includes(game) ? games.indexOf(game) : games.findIndex((each) => each.id === game?.id);
  byId("game").value = isListed ? index : "";
}

function drawStory() {
  // The later moves would show a seat the cards that are still hidden from it.
  const nearby = stops.slice(Math.max(at - STORY_REACH, 0), at + (seat === null ? STORY_REACH : 1));
  const item = (stop) => {
    const attributes = { href: linkTo(stop), "aria-current": stop === stops[at] && "step", tabindex: -1 };
    const number = el("span.number", null, !stop.isDeal && stop.move);
    return el("li", null, el("a", attributes, number, el("span", null, storyLine(game, stop, isOpen))));
  };
  const story = byId("story");
  fill(story, nearby.filter((stop) => stop.round === stops[at].round).map(item));
  const line = story.querySelector("[aria-current]");
  story.scrollTop = line.offsetTop - (story.clientHeight - line.offsetHeight) / 2;
}

function draw() {
  const stop = stops[at];
  const scene = sceneAt(stop, namesAt(game, stop), isOpen, seat ?? 0);
  const endsByForfeit = scene.view.outcome && game.outcomes.includes("forfeited");
  drawTable(byId("felt"), endsByForfeit ? { ...scene, explanation: withoutWinner(scene.explanation) } : scene);
  if (endsByForfeit) fill(byId("felt").querySelector(".game-over"), resultByForfeit(game));
  fill(byId("happened"), sentences(scene.events, scene.names, scene.view.plugin));
  drawStory();
  fill(byId("remarks"), otherResult(game, stops.at(-1)), remarks(game, stop, isOpen, linkWith));
  const link = Object.assign(byId("link"), { href: linkTo(stop), textContent: `Move ${stop.move} of ${game.moves}` });
  Object.assign(byId("slider"), { max: stops.length - 1, value: at, ariaValueText: link.textContent });
  byId("seat").value = seat ?? "";
  for (const id of ["round-back", "move-back"]) byId(id).ariaDisabled = at === 0;
  for (const id of ["round-on", "move-on"]) byId(id).ariaDisabled = at === stops.length - 1;
}

function go(index) {
  at = Math.min(Math.max(index, 0), stops.length - 1);
  if (at === stops.length - 1) stopPlaying();
  alertWith("");
  draw();
  // Browsers ration changes of the address, and a held key would use the ration up.
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", linkTo(stops[at])), 150);
}

/** To the nearest deal or scoring in that direction. */
function goByRound(direction) {
  const isEdge = (stop) => !stop || stop.isDeal || endsRound(eventsAt(stop, isOpen));
  let index = at + direction;
  while (!isEdge(stops[index])) index += direction;
  go(index);
}

function stopPlaying() {
  clearTimeout(player);
  player = null;
  byId("run").textContent = "Play";
}

function keepPlaying() {
  byId("run").textContent = "Pause";
  player = setTimeout(keepPlaying, stops[at + 2]?.isDeal ? 3000 : 800);
  go(at === stops.length - 1 ? 0 : at + 1);
}

/** Opens a game, unless another is asked for before it is unpacked. Gives whether it did. */
async function openGame(id, known) {
  const mine = ++opening;
  stopPlaying();
  if (known ? known !== game : id !== game?.id) {
    const [found, others] = await fetchGame(id, known);
    const unpacked = await stopsOf(found);
    if (mine !== opening) return false;
    [game, seatings, stops] = [found, others, unpacked];
    at = 0;
  }
  if (game.bots[seat] !== seenAs) seat = game.bots.includes(seenAs) ? game.bots.indexOf(seenAs) : null;
  offer();
  fill(byId("seat"), option("", "All hands open"), game.names.map((name, each) => option(each, name)));
  byId("seating").hidden = seatings.length < 2;
  byId("viewer").classList.remove("empty");
  return true;
}

function cannotOpen(error) {
  const advice = !IS_SERVED && PAGE.bots && !PAGE.is_ladder ? " The command cardhall view opens every game of a run." : "";
  alertWith(`This game cannot be opened: ${PAGE.secret ? "the cards are still secret" : error.message}.${advice}`);
  offer();
  return false;
}

const tryToOpen = (known) => openGame(known.id, known).catch(cannotOpen);

const dealOf = (round) => stops.findIndex((stop) => stop.round === round);

async function otherSeating() {
  const { round } = stops[at];
  if (seatings.length < 2 || !(await tryToOpen(seatings[(seatings.indexOf(game) + 1) % seatings.length]))) return;
  // A round has the same cards however the earlier ones went, if the game lasted that long.
  go(dealOf(Math.min(round, stops.at(-1).round)));
}

function stopNamed(link) {
  if (link.move) return stops.findIndex((stop) => stop.move === Number(link.move));
  if (link.round) return dealOf(Number(link.round));
  if (!link.fault) return 0;
  // The table that the bot was asked about: if the move before ended a round, that is the new deal.
  const fault = game.faults.find((each) => each.seat === Number(link.fault));
  return stops.findLastIndex((stop) => stop.move === fault?.move);
}

/** Something to look at, which the address does not name. */
async function showFirstGame() {
  if (!game && offered.length && (await tryToOpen(offered[0]))) draw();
}

async function followLink() {
  clearTimeout(remembering);
  stopPlaying();
  const link = currentLink();
  alertWith("");
  if (!link.game) return showFirstGame();
  try {
    if (!(await openGame(link.game))) return;
    setSeat(game.names.map((_, each) => each).find((each) => String(each) === link.seat) ?? null);
    const found = stopNamed(link);
    go(Math.max(found, 0));
    const noMove = found < 0 && "This page does not hold the move that the link names.";
    const noSeat = link.seat && seat === null && "This game does not have the seat that the link names, so all hands are open.";
    alertWith([noMove, noSeat].filter(Boolean).join(" "));
  } catch (error) {
    // Any game on the table would be taken for the one that the link names.
    game = null;
    byId("viewer").classList.add("empty");
    cannotOpen(error);
  }
  const { top, bottom } = byId("viewer").getBoundingClientRect();
  if (bottom < innerHeight / 2 || top > innerHeight / 2 || !byId("lost").hidden) byId("viewer").scrollIntoView();
  revealOpinion();
  byId("felt").focus({ preventScroll: true });
}

/** A review's link is for the expert's note, which on a small screen lies below the edge. */
function revealOpinion() {
  if (byId("lost").hidden) byId("remarks").querySelector(".opinion")?.scrollIntoView({ block: "nearest" });
}

function setSeat(chosen) {
  [seat, seenAs] = [chosen, game.bots[chosen] ?? null];
}

function seeAs(chosen) {
  setSeat(chosen);
  go(at);
}

const ACTIONS = {
  "round-back": () => goByRound(-1),
  "move-back": () => go(at - 1),
  run: () => (player ? stopPlaying() : keepPlaying()),
  "move-on": () => go(at + 1),
  "round-on": () => goByRound(1),
  seating: otherSeating,
};

function actionFor({ key, shiftKey, target }) {
  if (key === "ArrowLeft") return ACTIONS[shiftKey ? "round-back" : "move-back"];
  if (key === "ArrowRight") return ACTIONS[shiftKey ? "round-on" : "move-on"];
  if (target.matches("select")) return null;
  return {
    Home: () => go(0),
    End: () => go(Infinity),
    p: ACTIONS.run,
    d: otherSeating,
    s: () => seeAs(seat === game.names.length - 1 ? null : (seat ?? -1) + 1),
  }[key.length === 1 ? key.toLowerCase() : key];
}

addEventListener("keydown", (event) => {
  // In the report, the keys are the viewer's only while it has the focus or the middle of the window.
  const { top, bottom } = byId("viewer").getBoundingClientRect();
  const ours = byId("viewer").contains(event.target) || (top < innerHeight / 2 && bottom > innerHeight / 2);
  const action = game && ours && !(event.ctrlKey || event.altKey || event.metaKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
byId("slider").oninput = ({ target }) => go(target.valueAsNumber);
byId("seat").onchange = ({ target }) => seeAs(target.value === "" ? null : Number(target.value));
byId("game").onchange = async ({ target }) => target.value && (await tryToOpen(offered[target.value])) && go(0);
addEventListener("hashchange", followLink);
queueMicrotask(followLink); // Once the rest of the page is drawn, so that the viewer stays where it is.
