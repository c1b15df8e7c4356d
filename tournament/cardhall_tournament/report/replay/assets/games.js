// The games that a page knows. Each is a Listing, as listing.py describes it. The page's data has:
//   games    those that came with the page. The viewer can show one that has `frames`, or can fetch them
//   source   if the page is served: the start of the addresses that have all the other games
//   bots     the figures for the bots' pages, and `home`, the key of the one whose own page this is
//   opinion  what to say beside a review's marks

const PAGE = JSON.parse(byId("page-data").textContent);
const IS_SERVED = PAGE.source != null;
const VIEWER_KEYS = ["game", "move", "round", "fault", "seat"];

const complete = (game) => ({ names: game.bots, scores: [], places: [], outcomes: [], faults: [], marks: [], ...game });
const GAMES = PAGE.games.map(complete);
const canShow = (game) => IS_SERVED || Boolean(game.frames ?? game.address);
const holdsMove = (game, move) => canShow(game) && (!game.shown || (game.shown[0] <= move && move <= game.shown[1]));

const currentLink = () => Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
const hashOf = (link) => `#${new URLSearchParams(Object.entries(link).filter(([, value]) => value != null))}`;
/** The part of the address that says which bot's page is open, and which list of it. */
const aroundViewer = () => Object.fromEntries(Object.entries(currentLink()).filter(([key]) => !VIEWER_KEYS.includes(key)));

async function fetchGames(address) {
  const response = await fetch(address).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(answer?.problem ?? "the server did not answer");
  return answer.map(complete);
}

const ask = (question, query) => fetchGames(`${PAGE.source}${question}?${hashOf(query).slice(1)}`);

/** The game with its frames, and the games on the same cards, in order. */
async function fetchGame(id, known = GAMES.find((each) => each.id === id)) {
  if (known?.frames) return [known, GAMES.filter((each) => each.cards === known.cards && each.frames)];
  if (!IS_SERVED && !known?.address) throw new Error("this page does not hold it");
  const found = await (known?.address ? fetchGames(known.address) : ask("game", { id }));
  return [found[0], [...found].sort((a, b) => a.id.localeCompare(b.id))];
}

const dealName = ({ stage, deal }) => `${stage > 1 ? `Stage ${stage}, deal` : "Deal"} ${deal}`;
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
