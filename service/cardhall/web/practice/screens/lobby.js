// Choosing a game from those that the server lists, or going back to one that is not over.

let gameInfos = null;

const chosenGame = () => gameInfos.find((info) => info.id === byId("setup").elements.game.value);
const optionFields = () => [byId("target"), ...byId("options").querySelectorAll("input")];
const chosenOptions = () =>
  Object.fromEntries(optionFields().map((field) => [field.name, field.type === "checkbox" ? field.checked : field.valueAsNumber]));

function gameTile({ id, name, table_sizes: sizes }) {
  const { cards, motto } = primerOf(id).dataset;
  const players = sizes.length > 1 ? `${sizes[0]} to ${sizes.at(-1)}` : sizes[0];
  return el(
    "label.felt",
    null,
    el("input", { type: "radio", name: "game", value: id, "aria-label": name, onchange: offerGame }),
    fan(cards.split(" ").map((card) => face(card))),
    el("b", null, name),
    el("span.caption.motto", null, motto),
    el("span.caption", null, `${players} players`),
  );
}

function offerFriends() {
  const friends = Math.min(Number(byId("friends").value || (settings.friends ?? 0)), byId("players").value - 1);
  fill(
    byId("friends"),
    Array.from({ length: byId("players").value }, (_, count) => option(count, count || "None")),
  );
  byId("friends").value = HAS_TABLES ? friends : 0;
  const withFriends = byId("friends").value !== "0";
  byId("level").parentElement.hidden = byId("players").value - 1 === Number(byId("friends").value);
  byId("name").disabled = !withFriends;
  byId("deal").textContent = withFriends ? "Make the table, and invite" : "Play the house";
}

/** The table sizes, which an option such as a second pack may add to. */
function offerPlayers(wanted) {
  const info = chosenGame();
  const added = info.options.filter((each) => each.max_players && byId("setup").elements[each.name].valueAsNumber === each.max);
  const [fewest, usual] = [info.table_sizes[0], info.table_sizes.at(-1)];
  const more = Array.from({ length: Math.max(usual, ...added.map((each) => each.max_players)) - usual }, (_, at) => usual + 1 + at);
  const sizes = [...info.table_sizes, ...more];
  fill(byId("players"), sizes.map((size) => option(size, size)));
  byId("players").value = sizes.findLast((size) => size <= wanted) ?? fewest;
  offerFriends();
}

/** Fills in the form for the chosen game, as the player last had it. */
function offerGame() {
  const info = chosenGame();
  const last = settings.games?.[info.id] ?? {};
  const valueOf = (each) => last.options?.[each.name] ?? each.default;
  const field = (each) =>
    each.kind === "switch"
      ? el("input", { type: "checkbox", name: each.name, checked: Boolean(valueOf(each)) })
      : el("input", {
          type: "number",
          name: each.name,
          required: true,
          min: each.min,
          max: each.max,
          value: valueOf(each),
        });
  const target = info.options.find((each) => each.name === "target");
  fill(byId("aim"), withCards(primerOf(info.id).querySelector(".aim").textContent));
  Object.assign(byId("target"), { name: "target", min: target.min, max: target.max, value: valueOf(target) });
  fill(
    byId("options"),
    info.options.filter((each) => each !== target).map((each) => el("label", null, field(each), capital(each.about))),
  );
  offerPlayers(last.players);
}

function standingText(saved, view) {
  const scores = seatNames(saved).map((name, seat) => `\u2068${name}\u2069 ${view.scores[seat]}`);
  return `, ${view.outcome ? "game over" : `round ${view.round}`}: ${scores.join(", ")}`;
}

function unfinishedLine(saved) {
  const { view } = latestFrame(saved);
  const standing = el("span", { "data-over": Boolean(view.outcome) }, standingText(saved, view));
  // A game goes on without its spectators. A player does not ask, since that would set the table's clock going.
  if (!isPlaying(saved) && !view.outcome) {
    const update = ({ observation: { view: now } }) => {
      standing.textContent = standingText(saved, now);
      standing.toggleAttribute("data-over", Boolean(now.outcome));
    };
    // If the table has expired, "Go back" says so.
    call("TableService/GetTable", { key: saved.table.key, after_step: view.step }).then(update, () => {});
  }
  const forget = () => {
    forgetGame(saved);
    drawUnfinished();
  };
  return el(
    "li.bar.panel",
    null,
    el("span", null, el("b", null, primerOf(view.game).dataset.name), standing),
    !isPlaying(saved) && el("button", { onclick: forget }, "Forget"),
    el("button.primary", { onclick: once(() => (location.hash = `game=${saved.id}`)) }, "Go back"),
  );
}

function drawUnfinished() {
  const unfinished = storedGames().filter((saved) => saved.shown && !isOver(saved) && primerOf(saved.shown.view.game));
  fill(byId("unfinished-list"), unfinished.map(unfinishedLine));
  byId("unfinished").hidden = !unfinished.length;
}

function openLobby(words = "") {
  closeGame();
  history.replaceState(null, "", "#new");
  showScreen("lobby");
  complain(words);
  drawUnfinished();
  byId("setup").hidden = !gameInfos;
  if (!gameInfos) attempt(fillLobby);
}

async function fillLobby() {
  // A server may have games that this page cannot draw.
  gameInfos = (await call("EngineService/ListGames", {})).games.filter((info) => primerOf(info.id));
  fill(byId("games"), gameInfos.map(gameTile));
  byId("setup").elements.game.value = (gameInfos.find(({ id }) => id === settings.game) ?? gameInfos[0]).id;
  for (const id of ["level", "name"]) byId(id).value = settings[id] ?? byId(id).value;
  byId("clock").value = settings.clock || "";
  byId("with-friends").hidden = !HAS_TABLES;
  offerGame();
  byId("setup").hidden = false;
}

let dealing = false;

/** `wish` has the game, players, options, level, friends, name and clock. */
function startGame(wish) {
  if (dealing) return;
  dealing = true;
  attempt(async () => {
    const saved = await (HAS_TABLES ? startAtTable : startInBrowser)(wish).finally(() => (dealing = false));
    storedGames().filter(isOver).forEach(forgetGame);
    openGame({ ...saved, wish });
  });
}

/** The same again. A guest goes to the lobby, since the host chose the game. */
const playAgain = () => (game.saved.wish ? startGame(game.saved.wish) : openLobby());

byId("players").onchange = byId("friends").onchange = offerFriends;
// The browser cannot point at a wrong field that is folded away.
byId("options").addEventListener("invalid", () => (byId("options").parentElement.open = true), { capture: true });
byId("options").onchange = () => offerPlayers(Number(byId("players").value));
byId("learn").onclick = () => openRules(chosenGame().id);
byId("deal").onclick = once(() => {});
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  const ofGame = { players: Number(byId("players").value), options: chosenOptions() };
  const common = {
    game: chosenGame().id,
    level: byId("level").value,
    friends: Number(byId("friends").value),
    name: byId("name").value.trim(),
    clock: Number(byId("clock").value),
  };
  remember({ ...common, games: { ...settings.games, [common.game]: ofGame } });
  const { target, max_rounds, ...plugin } = ofGame.options;
  startGame({ ...common, ...ofGame, ...(isPlugin(common.game) && { options: { target, max_rounds, plugin } }) });
};
