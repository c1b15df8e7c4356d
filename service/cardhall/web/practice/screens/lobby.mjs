// The form in which a game is chosen, from those that the server lists.

/** @import { GameInfo, OptionInfo } from "../../base/wire" */
/** @import { OptionValues, Settings, Wish } from "../state/types" */
/**
 * @typedef {object} Lobby
 * @property {GameInfo[]} games
 * @property {Settings} settings
 * @property {Record<string, number> | null} tableLimits The most that a table allows of some options. Null with no tables.
 */

import { byId, el, fill, find, option } from "../../base/dom.mjs";
import { capital, counted, spaced } from "../../base/text.mjs";
import { face, fan, withCards } from "../../felt/cards.mjs";
import { openRules, primerOf } from "../dialogs/rules.mjs";
import { once } from "../play/taps.mjs";
import { remember } from "../seats/storage.mjs";

const STRANGERS = "strangers";

/** @param {string} id */
const chooser = (id) => byId(id, HTMLSelectElement);

/** @param {string} id */
const chosenNumber = (id) => Number(chooser(id).value);

/** @param {Lobby} lobby */
const chosenGame = ({ games }) =>
  games.find(({ id }) => id === find("#games :checked")?.getAttribute("value")) ?? games[0];

const optionFields = () => [byId("target", HTMLInputElement), ...byId("options").querySelectorAll("input")];

/** @type {() => OptionValues} */
const chosenOptions = () =>
  Object.fromEntries(
    optionFields().map((field) => [field.name, field.type === "checkbox" ? field.checked : field.valueAsNumber]),
  );

/** @param {string} name Of an option. */
const labelOf = (name) => (name === "target" ? "Play to" : capital(spaced(name)));

/**
 * The server's refusal of some options, which calls them as the form does.
 * @type {(message: string, names: string[]) => string}
 */
export const withLabels = (message, names) =>
  message.replace(/(?:the option )?\b([a-z][a-z\d_]*)\b/g, (all, name) =>
    names.includes(name) ? `“${labelOf(name)}”` : all,
  );

/** @param {GameInfo} info */
function gameTile({ id, name, table_sizes: sizes }) {
  const primer = primerOf(id);
  const players = sizes.length > 1 ? `${sizes[0]} to ${sizes.at(-1)}` : sizes[0];
  return el(
    "label.felt",
    null,
    el("input", { type: "radio", name: "game", value: id, "aria-label": name }),
    fan(primer?.cards.map((card) => face(card))),
    el("b", null, name),
    el("span.caption.motto", null, primer?.motto),
    el("span.caption", null, `${players} players`),
  );
}

/** @param {Lobby} lobby */
function offerFriends({ settings, tableLimits }) {
  const others = chosenNumber("players") - 1;
  const wanted = chooser("friends").value || (settings.strangers ? STRANGERS : settings.friends);
  const strangers = Boolean(tableLimits) && wanted === STRANGERS;
  const friends = tableLimits && !strangers ? Math.min(Number(wanted ?? 0), others) : 0;
  const counts = Array.from({ length: others + 1 }, (_, count) =>
    option(count, count ? counted(count, "friend") : "The house"),
  );
  fill(chooser("friends"), counts, option(STRANGERS, others > 1 ? "Strangers" : "A stranger"));
  chooser("friends").value = strangers ? STRANGERS : String(friends);
  chooser("level").parentElement?.toggleAttribute("hidden", strangers || friends === others);
  byId("hints").parentElement?.toggleAttribute("hidden", !friends);
  byId("name", HTMLInputElement).disabled = !(friends || strangers);
  // A stranger who walks away must not hold the player up for a week.
  chooser("clock").options[0].disabled = strangers;
  if (strangers) chooser("clock").value ||= "60";
  byId("deal").textContent = strangers ? "Find a table" : friends ? "Make the table, and invite" : "Play the house";
}

/**
 * The table sizes, which an option such as a second pack may add to.
 * @type {(lobby: Lobby, wanted?: number) => void}
 */
function offerPlayers(lobby, wanted = 0) {
  const { options, table_sizes: usual } = chosenGame(lobby);
  const values = chosenOptions();
  const most = Math.max(...options.map((each) => (Number(values[each.name]) === each.max && each.max_players) || 0));
  const sizes = [...usual];
  for (let size = Math.max(...usual) + 1; size <= most; size++) sizes.push(size);
  const choices = sizes.map((size) => option(size, size));
  fill(chooser("players"), choices);
  chooser("players").value = String(sizes.findLast((size) => size <= wanted) ?? sizes[0]);
  offerFriends(lobby);
}

/**
 * Fills in the form for the chosen game, as the player last had it.
 * @param {Lobby} lobby
 */
function offerGame(lobby) {
  const { id, options } = chosenGame(lobby);
  const last = lobby.settings.games?.[id];
  /** @param {OptionInfo} info */
  function attributesOf({ name, kind, min, max, default: usual }) {
    const value = Number(last?.options?.[name] ?? usual);
    if (kind === "switch") return { type: "checkbox", name, checked: Boolean(value) };
    const most = Math.min(max, lobby.tableLimits?.[name] ?? max);
    return { type: "number", name, required: true, min, max: most, value: Math.min(value, most) };
  }
  fill(byId("aim"), withCards(primerOf(id)?.aim ?? ""));
  const fields = [];
  for (const info of options) {
    const label = el("span", null, el("b", null, labelOf(info.name)), `: ${info.about}`);
    if (info.name === "target") Object.assign(byId("target"), attributesOf(info));
    else fields.push(el("label", null, el("input", attributesOf(info)), label));
  }
  fill(byId("options"), fields);
  offerPlayers(lobby, last?.players);
}

/**
 * What the form asks for, which is remembered for the next time.
 * @type {(lobby: Lobby) => Wish}
 */
function takeWish(lobby) {
  const { id, plugin_version } = chosenGame(lobby);
  const ofGame = { players: chosenNumber("players"), options: chosenOptions() };
  const common = {
    game: id,
    level: chooser("level").value,
    friends: chosenNumber("friends") || 0,
    strangers: chooser("friends").value === STRANGERS,
    hints: byId("hints", HTMLInputElement).checked,
    name: byId("name", HTMLInputElement).value.trim(),
    clock: chosenNumber("clock"),
  };
  remember(lobby.settings, { ...common, games: { ...lobby.settings.games, [id]: ofGame } });
  const { target, max_rounds, ...plugin } = ofGame.options;
  const options =
    plugin_version == null ? ofGame.options : { target: Number(target), max_rounds: Number(max_rounds), plugin };
  return { ...common, players: ofGame.players, options };
}

/** @type {(lobby: Lobby, startGame: (wish: Wish) => void) => void} */
export function fillLobby(lobby, startGame) {
  const { games, settings } = lobby;
  fill(byId("games"), games.map(gameTile));
  const chosen = Math.max(
    games.findIndex(({ id }) => id === settings.game),
    0,
  );
  byId("games").querySelectorAll("input")[chosen].checked = true;
  chooser("level").value = settings.level ?? "simple";
  chooser("clock").value = String(settings.clock || "");
  byId("name", HTMLInputElement).value = settings.name ?? "";
  byId("hints", HTMLInputElement).checked = Boolean(settings.hints);
  byId("with-friends").hidden = !lobby.tableLimits;
  offerGame(lobby);

  byId("games").onchange = () => offerGame(lobby);
  byId("players").onchange = () => offerFriends(lobby);
  byId("friends").onchange = () => offerFriends(lobby);
  byId("options").onchange = () => offerPlayers(lobby, chosenNumber("players"));
  // The browser cannot point at a wrong field that is folded away.
  byId("options").addEventListener("invalid", () => byId("options").parentElement?.setAttribute("open", ""), {
    capture: true,
  });
  byId("learn").onclick = () => openRules(chosenGame(lobby).id, chosenOptions());
  byId("deal").onclick = once(() => {});
  byId("setup").onsubmit = (event) => {
    event.preventDefault();
    startGame(takeWish(lobby));
  };
}
