// The game on the screen. News comes as fast as it happens, and is cut into frames that are shown at
// the player's pace. A frame is an observation; a round's scoring is one of its own, and waits for the player.

/** `saved` is what storage.js describes. The rest is lost on a reload. */
let game = null;

/** How long a round's scoring stays before somebody who only watches. */
const SCORING_MS = 8000;

const latestFrame = (saved) => saved.waiting.at(-1) ?? saved.shown;
const latestStep = (saved) => latestFrame(saved)?.view.step;
const isScoring = (frame) => endsRound(frame.events);
const isOver = (saved) => Boolean(saved.shown?.view.outcome);
const isPlaying = ({ shown, players }) => shown.view.seat != null && !players[shown.view.seat].resigned;

/** The moves that the player may make now. */
function legalMoves() {
  const { saved } = game;
  return isPlaying(saved) && !saved.waiting.length ? saved.shown.legal : [];
}

function openGame(saved) {
  closeGame();
  const stop = new AbortController();
  const seat = (saved.table ? tableSeat : browserSeat)(saved, receive, stop.signal);
  game = { saved, seat, stop, selected: [], shownAt: 0 };
  save();
  if (saved.shown) draw();
  showNext();
  attempt(seat.start);
}

function closeGame() {
  game?.stop.abort();
  clearTimeout(game?.timer);
  clearTimeout(game?.redrawing);
  game = null;
}

function save() {
  const { id, table } = game.saved;
  game.isStored = storeGame(game.saved);
  // A key in the address is easily passed on by mistake, so it is there only if it has nowhere else to be.
  const address = `#${game.isStored || !table?.key ? `game=${id}` : `key=${table.key}`}`;
  if (location.hash !== address) history.replaceState(null, "", address);
}

/** `tricks` are those that have been explained so far, these events' included. */
function framesOf({ view, legal, explanation }, events, tricks) {
  const frame = (round, more) => ({
    view,
    legal,
    explanation: { tricks: tricks.filter((each) => each.round === round) },
    ...more,
  });
  const end = events.findLastIndex((event) => event.kind === "round-end");
  if (end < 0) return [frame(view.round, { events })];
  const [ending, dealt] = splitAtDeal(events.slice(end));
  const scoring = frame(view.last_round.round, { legal: [], events: [...events.slice(0, end), ...ending] });
  Object.assign(scoring.explanation, { rounds: explanation.rounds, game: explanation.game });
  if (!dealt.length) return [scoring];
  return [{ ...scoring, view: { ...view, outcome: undefined } }, frame(view.round, { events: dealt })];
}

/** Takes news from the seat. A step may be told twice: by a move's answer, and by the stream. */
function receive({ observation, seats, ms_left }) {
  const { saved } = game;
  const known = latestStep(saved) ?? -1;
  const hadClock = Boolean(game.deadline);
  if (seats) game.deadline = ms_left == null ? null : Date.now() + Number(ms_left);
  const isNewCompany = seats && JSON.stringify(seats) !== JSON.stringify(saved.players);
  const before = saved.players;
  if (isNewCompany) saved.players = seats;
  if (observation.view.step > known) {
    const same = (one, other) => one.round === other.round && one.number === other.number;
    const fresh = observation.explanation?.tricks.filter((trick) => !saved.tricks.some((old) => same(old, trick)));
    const tricks = [...saved.tricks, ...(fresh ?? [])];
    saved.tricks = tricks.filter((trick) => trick.round === observation.view.round);
    saved.waiting.push(
      ...framesOf(
        observation,
        observation.events.filter((event) => event.step > known),
        tricks,
      ),
    );
    // Somebody who arrives in mid-game starts at the present, with the past on the score sheet.
    while (known < 0 && saved.waiting.length) advance();
  } else if (!isNewCompany && hadClock === Boolean(game.deadline)) return;
  save();
  if (isNewCompany && known >= 0) noticeCompany(before);
  if (isNewCompany || known < 0 || !saved.waiting.length) draw();
  if (isNewCompany && byId("company").open) drawCompany();
  if (known < 0) welcome();
  showNext();
}

/** Acts on who has come or resigned since the players were as `before`. */
function noticeCompany(before) {
  const { players } = game.saved;
  const gone = players.findIndex((player, seat) => player.resigned && !before[seat].resigned);
  if (gone >= 0 && !latestFrame(game.saved).view.outcome)
    game.advice = { kind: "news", words: [who(seatNames(), gone), " resigned, and a house bot plays that hand."] };
  // The invitations have done their work, and would hide the hand.
  if (before.some(isAwaited) && !players.some(isAwaited)) byId("company").close();
}

const onlyChoices = (frame) => frame.events.every((event) => event.kind === "moved");

function advance() {
  const { saved } = game;
  const frame = saved.waiting.shift();
  const rounds = frame.explanation.rounds ?? [];
  saved.sheet.push(...rounds.filter(({ round }) => round > (saved.sheet.at(-1)?.round ?? 0)));
  const story = [...saved.story, ...frame.events.filter((event) => event.kind !== "moved")];
  saved.story = story.slice(
    Math.max(
      story.findLastIndex((event) => event.kind === "deal"),
      0,
    ),
  );
  // That somebody else has chosen a move changes nothing that the player was in the middle of.
  if (!onlyChoices(frame) || !frame.legal.length) {
    const dug = frame.legal.length && gamePart(frame.view).dug;
    const isDeal = frame.events.some((event) => event.kind === "deal");
    const kept = isDeal ? [] : game.selected.filter((card) => idsOf(frame.view.hand).includes(card));
    Object.assign(game, { advice: null, hint: null, choices: null, bid: null, selected: dug ? [dug] : kept });
    if (isDeal && saved.hand.by === "own") saved.hand.by = settings.handBy ?? "suit";
  }
  saved.shown = frame;
  game.shownAt = Date.now();
}

function showFrame() {
  advance();
  save();
  withMotion(draw);
  if (isOver(game.saved) && byId("company").open) drawCompany();
  fill(byId("spoken"), sentences(game.saved.shown.events, seatNames(), game.saved.shown.view.plugin));
  showNext();
}

/** Shows the next frame, once the player has had time to take in this one. */
function showNext() {
  const { shown, waiting } = game.saved;
  clearTimeout(game.timer);
  if (!waiting.length) return;
  const { outcome } = waiting.at(-1).view;
  const isWatching = !isPlaying(game.saved);
  // A resignation is told at once, and so is the end to a spectator who is a round behind. The sheet keeps the rest.
  const isBehind = [shown, ...waiting.slice(0, -1)].some(isScoring);
  if (outcome?.reason === "resigned" || (outcome && isWatching && isBehind)) {
    while (waiting.length > 1) advance();
    return showFrame();
  }
  if (isScoring(shown)) {
    // Not for long if the next round is over too.
    const stay = waiting.some(isScoring) ? SCORING_MS / 4 : SCORING_MS;
    if (isWatching) game.timer = setTimeout(showFrame, game.shownAt + stay - Date.now());
    return;
  }
  const isAnswer = shown.legal.length > 0 || onlyChoices(waiting[0]);
  const isLate = waiting.length > 30 || game.deadline;
  const pace = (settings.pace ?? 750) * (shown.events.some((event) => event.kind === "trick") ? 2 : 1);
  const wait = isAnswer ? 0 : game.shownAt + pace / (isLate ? 3 : 1) - Date.now();
  if (wait > 0) game.timer = setTimeout(showFrame, wait);
  else showFrame();
}

function advise(kind, words, code) {
  game.advice = { kind, words, code };
  draw();
}

function play(move) {
  if (game.answering === game.saved.shown) return; // A move is on its way.
  if (!legalMoves().length) return advise("refusal", "It is not your turn.");
  const mover = game;
  const {
    selected,
    saved: { shown },
  } = game;
  attempt(async () => {
    Object.assign(mover, { answering: shown, selected: [] });
    try {
      await mover.seat.move(shown.view.step, move);
    } catch (error) {
      if (["STALE_STEP", "NOT_YOUR_TURN", "GAME_OVER", "RESIGNED"].includes(error.reason)) return; // The news will tell.
      if (!["ILLEGAL_MOVE", "UNREADABLE_MOVE"].includes(error.reason)) throw error;
      mover.selected = selected;
      advise("refusal", `${capital(error.message)}.`, error.rule);
    } finally {
      if (mover.answering === shown) mover.answering = null;
    }
  });
}
