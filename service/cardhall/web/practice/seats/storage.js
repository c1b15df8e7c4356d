// What the browser keeps: the settings, and each game under its own id. A stored game has:
//   id, started   its name in the address, and when it began
//   browser       for a game kept here: see browser.js
//   table         or, for a seat at a table: see table.js
//   wish          what its host asked for: see lobby.js
//   players       by seat: {name, bot, joined, resigned}
//   shown         the frame on the screen, and `waiting`, those that come next: see game.js
//   tricks        why each trick of the latest round was won
//   sheet         the working of each round that has been shown
//   story         the events of the round on the screen
//   hand          {by, order}: how the player holds the cards

const STORED_VERSION = 1;
const GAME_KEY = "cardhall.game.";

/** Null if it is missing or damaged, if a later release wrote it, or if the browser allows no storage. */
function readStored(key) {
  try {
    const stored = JSON.parse(localStorage.getItem(key));
    return stored.format_version === STORED_VERSION ? stored : null;
  } catch {
    return null;
  }
}

/** False if the browser has no room, or allows no storage. */
function writeStored(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify({ ...value, format_version: STORED_VERSION }));
    return true;
  } catch {
    return false;
  }
}

const settings = readStored("cardhall.settings") ?? {};
const remember = (changes) => writeStored("cardhall.settings", Object.assign(settings, changes));

const storedGame = (id) => readStored(GAME_KEY + id);
const storeGame = (saved) => writeStored(GAME_KEY + saved.id, saved);
const forgetGame = (saved) => storedGame(saved.id) && localStorage.removeItem(GAME_KEY + saved.id);

/** Those that this server can play, newest first. */
function storedGames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(GAME_KEY));
    return keys
      .map(readStored)
      .filter((saved) => saved && (HAS_TABLES || !saved.table))
      .sort((a, b) => b.started - a.started);
  } catch {
    return [];
  }
}

// `crypto.randomUUID` is missing from pages that come over plain HTTP.
const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

function newSavedGame(where) {
  const hand = { by: settings.handBy ?? "suit", order: [] };
  return { id: randomHex(4), started: Date.now(), waiting: [], tricks: [], sheet: [], story: [], hand, ...where };
}
