// News comes as fast as it happens. It is cut into frames, which are shown at the player's pace.

/** @import { Event, Observation, Player, TrickExplanation } from "../../base/wire" */
/** @import { Begun, Frame, News, Saved } from "./types" */

import { splitAtDeal } from "../../felt/reading.mjs";
import { hasBegun, isPlaying, isScoring, latestStep } from "./saved.mjs";

export const USUAL_PACE = 750;
/** How long a round's scoring stays before somebody who only watches. */
const SCORING_MS = 8000;

/**
 * `tricks` are those that have been explained so far, these events' included.
 * @type {(observation: Observation, events: Event[], tricks: TrickExplanation[]) => Frame[]}
 */
function framesOf({ view, legal, explanation }, events, tricks) {
  /** @param {number | undefined} round */
  const tricksOf = (round) => tricks.filter((each) => each.round === round);
  const present = { view, legal, explanation: { tricks: tricksOf(view.round) } };
  const end = events.findLastIndex((event) => event.kind === "round-end");
  if (end < 0) return [{ ...present, events }];
  const [ending, dealt] = splitAtDeal(events.slice(end));
  const scoring = {
    view: dealt.length ? { ...view, outcome: undefined } : view,
    legal: [],
    events: [...events.slice(0, end), ...ending],
    explanation: { ...explanation, tricks: tricksOf(view.last_round?.round) },
  };
  return dealt.length ? [scoring, { ...present, events: dealt }] : [scoring];
}

/**
 * Who has run out of time, resigned, or been invited again. A table tells that by its seats, and not by events.
 * @type {(before: Player[], now: Player[], step: number) => Event[]}
 */
function noticesOf(before, now, step) {
  return before.flatMap((was, seat) => {
    const { timeouts, resigned, forfeited, reinvited = 0 } = now[seat];
    const isOut = resigned && !was.resigned;
    const number = timeouts - was.timeouts - Number(isOut && Boolean(forfeited));
    const kinds = {
      "table:reinvited": reinvited > (was.reinvited ?? 0),
      "table:timeout": number > 0,
      [forfeited ? "table:forfeited" : "table:resigned"]: isOut,
    };
    return Object.entries(kinds).flatMap(([kind, isNews]) => (isNews ? [{ step, kind, seat, number, cards: [] }] : []));
  });
}

/**
 * Shows the next frame.
 * @type {(saved: Saved) => void}
 */
export function advance(saved) {
  const frame = saved.waiting.shift();
  if (!frame) return;
  const rounds = frame.explanation.rounds ?? [];
  saved.sheet.push(...rounds.filter(({ round }) => round > (saved.sheet.at(-1)?.round ?? 0)));
  const story = [...saved.story, ...(frame.notices ?? []), ...frame.events.filter((event) => event.kind !== "moved")];
  const deal = story.findLastIndex((event) => event.kind === "deal");
  saved.story = story.slice(Math.max(deal, 0));
  saved.shown = frame;
}

/**
 * Adds news to a game, and gives its notices. A step may be told twice: by a move's answer, and by the stream.
 * @type {(saved: Saved, news: News) => Event[]}
 */
export function takeNews(saved, { observation, seats }) {
  const { view, explanation } = observation;
  const known = latestStep(saved) ?? -1;
  // Whoever has just come must hear that somebody else may have seen a hand.
  const before = hasBegun(saved) ? saved.players : seats?.map((each) => ({ ...each, reinvited: 0 }));
  const notices = seats && before ? noticesOf(before, seats, view.step) : [];
  saved.players = seats ?? saved.players;
  if (view.step <= known) {
    const last = saved.waiting.at(-1);
    if (last) last.notices = [...(last.notices ?? []), ...notices];
    else saved.story.push(...notices);
    return notices;
  }
  const fresh = explanation?.tricks.filter(
    (trick) => !saved.tricks.some((old) => old.round === trick.round && old.number === trick.number),
  );
  const tricks = [...saved.tricks, ...(fresh ?? [])];
  saved.tricks = tricks.filter((trick) => trick.round === view.round);
  const events = observation.events.filter((event) => event.step > known);
  const [first, ...rest] = framesOf(observation, events, tricks);
  saved.waiting.push({ ...first, notices }, ...rest);
  // Somebody who arrives in mid-game starts at the present, with the past on the score sheet.
  while (known < 0 && saved.waiting.length) advance(saved);
  return notices;
}

/**
 * Forgets all that has been told, so that it can be told afresh.
 * @type {(saved: Saved) => void}
 */
export function forgetNews(saved) {
  Object.assign(saved, { shown: undefined, waiting: [], tricks: [], sheet: [], story: [] });
}

/** @param {Frame} frame */
export const onlyChoices = (frame) => frame.events.every((event) => event.kind === "moved");

/**
 * Whether to go straight to the game's end: after a resignation, and for a spectator who is a round behind.
 * @type {(saved: Begun) => boolean}
 */
export function skipsToEnd(saved) {
  const outcome = saved.waiting.at(-1)?.view.outcome;
  const isBehind = [saved.shown, ...saved.waiting.slice(0, -1)].some(isScoring);
  return Boolean(outcome && (["resigned", "forfeited"].includes(outcome.reason) || (!isPlaying(saved) && isBehind)));
}

/**
 * For how many milliseconds the frame on the screen stays, now that another is waiting.
 * @type {(saved: Begun, pace: number, hasClock: boolean) => number}
 */
export function stay(saved, pace, hasClock) {
  const { shown, waiting } = saved;
  if (isScoring(shown)) {
    if (isPlaying(saved)) return Infinity;
    // Not for long if the next round is over too.
    return waiting.some(isScoring) ? SCORING_MS / 4 : SCORING_MS;
  }
  if (shown.legal.length > 0 || onlyChoices(waiting[0])) return 0;
  const isLate = waiting.length > 30 || hasClock;
  return (pace * (shown.events.some((event) => event.kind === "trick") ? 2 : 1)) / (isLate ? 3 : 1);
}
