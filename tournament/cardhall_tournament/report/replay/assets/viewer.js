// The replay viewer. Where it stands is kept in the address: #game=ID&move=N, or &round=N, and &seat=N.

const GAMES = JSON.parse(byId("games").textContent);
const STORY_REACH = 100; // A round can have thousands of moves; the story lists so many each way.

let game = null;
let stops = [];
let at = 0;
let seat = null; // null: all hands are open.
let player = null;
let opening = 0;
let remembering = null;

const isOpen = (each) => seat === null || each === seat;
const seatings = () => GAMES.filter((other) => other.deal_number === game.deal_number);

function gameLabel({ stage, deal, game: name, names, scores, faults }, index) {
  const where = deal ? `${stage > 1 ? `Stage ${stage}, deal` : "Deal"} ${deal}` : `${index + 1}. ${name}`;
  const sides = names.map((bot, each) => `\u2068${bot}\u2069${scores ? ` ${scores[each]}` : ""}`);
  return [where, sides.join(" – "), ...faults.map((fault) => `fault: ${fault.kind}`)].join(" · ");
}

const linkWith = (where) => `#${new URLSearchParams({ game: game.id, ...where, ...(seat !== null && { seat }) })}`;
const linkTo = (stop) => linkWith(stop.isDeal ? { round: stop.round } : { move: stop.move });

function forfeit(fault) {
  return [who(game.names, fault.seat), ` forfeited (${fault.kind}), and house:simple plays the seat from there`];
}

function storyLine(stop) {
  const faults = stop.isDeal ? [] : game.faults.filter((fault) => fault.move === stop.move - 1);
  const lines = [
    faults.map((fault) => el("span.line.forfeit", null, forfeit(fault))),
    sentences(eventsAt(stop, isOpen), game.names),
  ];
  const attributes = { href: linkTo(stop), "aria-current": stop === stops[at] && "step", tabindex: -1 };
  const number = el("span.number", null, !stop.isDeal && stop.move);
  return el("li", null, el("a", attributes, number, el("span", null, lines)));
}

function remarks() {
  const [first, last] = [stops[0].move, stops.at(-1).move];
  const jump = (fault) => el("a", { href: linkWith({ fault: fault.seat }) }, `After move ${fault.move}`);
  return [
    game.faults.map((fault) => el("p.alert", null, jump(fault), ": ", forfeit(fault), ".")),
    last - first < game.moves &&
      el("p.note", null, `This long game is shown from move ${first} to ${last}. Its record has them all.`),
  ];
}

function draw() {
  const stop = stops[at];
  const scene = sceneAt(stop, game.names, isOpen, seat ?? 0);
  drawTable(byId("felt"), scene);
  fill(byId("happened"), sentences(scene.events, game.names));
  const story = byId("story");
  const nearby = stops.slice(Math.max(at - STORY_REACH, 0), at + STORY_REACH);
  fill(story, nearby.filter((other) => other.round === stop.round).map(storyLine));
  const line = story.querySelector("[aria-current]");
  story.scrollTop = line.offsetTop - (story.clientHeight - line.offsetHeight) / 2;
  fill(byId("remarks"), remarks());
  const link = Object.assign(byId("link"), { href: linkTo(stop), textContent: `Move ${stop.move} of ${game.moves}` });
  Object.assign(byId("slider"), { max: stops.length - 1, value: at, ariaValueText: link.textContent });
  byId("seat").value = seat ?? "";
  for (const id of ["round-back", "move-back"]) byId(id).ariaDisabled = at === 0;
  for (const id of ["round-on", "move-on"]) byId(id).ariaDisabled = at === stops.length - 1;
}

function go(index) {
  at = Math.min(Math.max(index, 0), stops.length - 1);
  if (at === stops.length - 1) stopPlaying();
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

/** Opens a game, unless another is asked for before it is unpacked. */
async function openGame(wanted) {
  const mine = ++opening;
  stopPlaying();
  const unpacked = wanted === game ? stops : await stopsOf(wanted);
  if (mine !== opening) return false;
  [game, stops] = [wanted, unpacked];
  if (seat >= game.names.length) seat = null;
  byId("game").selectedIndex = GAMES.indexOf(game);
  fill(byId("seat"), option("", "All hands open"), game.names.map((name, each) => option(each, name)));
  byId("seating").hidden = seatings().length < 2;
  return true;
}

const dealOf = (round) => stops.findIndex((stop) => stop.round === round);

async function otherSeating() {
  const [all, { round }] = [seatings(), stops[at]];
  if (all.length < 2 || !(await openGame(all[(all.indexOf(game) + 1) % all.length]))) return;
  // A round has the same cards however the earlier ones went, if the game lasted that long.
  go(dealOf(Math.min(round, stops.at(-1).round)));
}

function stopNamed(link) {
  if (link.has("move")) return stops.findIndex((stop) => stop.move === Number(link.get("move")));
  if (link.has("round")) return dealOf(Number(link.get("round")));
  if (!link.has("fault")) return 0;
  // The table that the bot was asked about: if the move before ended a round, that is the new deal.
  const fault = game.faults.find((each) => each.seat === Number(link.get("fault")));
  return stops.findLastIndex((stop) => stop.move === fault?.move);
}

async function followLink() {
  clearTimeout(remembering);
  const link = new URLSearchParams(location.hash.slice(1));
  if (game && !link.has("game")) return;
  const wanted = GAMES.find((each) => each.id === link.get("game"));
  if (!(await openGame(wanted ?? GAMES[0]))) return;
  seat = game.names.map((_, each) => each).find((each) => String(each) === link.get("seat")) ?? null;
  const found = stopNamed(link);
  const lost = link.has("game") && (!wanted || found < 0);
  const why = `This page does not hold the ${wanted ? "move" : "game"} that the link names.`;
  Object.assign(byId("lost"), { hidden: !lost, textContent: why });
  if (!link.has("game")) return draw();
  go(lost ? 0 : found);
  const { top, bottom } = byId("felt").getBoundingClientRect();
  if (bottom < innerHeight / 2 || top > innerHeight * 0.75) byId("viewer").scrollIntoView();
  byId("felt").focus({ preventScroll: true });
}

function seeAs(chosen) {
  seat = chosen;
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
byId("game").onchange = async ({ target }) => (await openGame(GAMES[target.selectedIndex])) && go(0);
fill(byId("game"), GAMES.map((each, index) => option(index, gameLabel(each, index))));
addEventListener("hashchange", followLink);
followLink();
