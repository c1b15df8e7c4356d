import type { Event, Explanation, Luck, SeatMove, View } from "../base/wire";
import type { Sentences } from "../felt/types";

/** A move that a review rates below the expert's own: `Mark` in review/findings.py. */
export interface Mark {
  game_id: string;
  seat: number;
  move_index: number;
  move: string;
  better: string;
  taken: string;
  then: string[];
  cost: number;
}

export interface Fault {
  seat: number;
  deed: string;
  move: number;
}

/** A game: `Listing` in report/games/listing.py, with its defaults filled in. */
export interface Listing {
  id: string;
  game: string;
  is_plugin?: boolean;
  cards: string;
  stage?: number;
  deal?: number;
  bots: string[];
  names: string[];
  scores: number[];
  places: number[];
  outcomes: string[];
  faults: Fault[];
  moves: number;
  only_round?: number;
  rounds?: [number: number, move: number, endings: string[], points: number[]][];
  frames?: string;
  shown?: [first: number, last: number];
  marks: Mark[];
  luck?: Luck;
  address?: string;
}

/** What `viewer` in report/replay/viewer.py puts in the page. */
export interface Library {
  /** The viewer can show one that has `frames`, or can fetch them. */
  games: Listing[];
  /** If the page is served: the start of the addresses that have all the other games. */
  source?: string | null;
  /** What to say beside a review's marks. */
  opinion: string;
  /** Whether the cards may not be shown yet. */
  secret?: boolean;
  is_ladder?: boolean;
  /** Whether each deal was played in every seating, even if this page lacks some. */
  duplicate?: boolean;
  /** In a report: the figures for the bots' pages. */
  bots?: unknown[];
}

/** The part of the address after the #. */
export type Link = Record<string, string | undefined>;
export type LinkParts = Record<string, string | number | null | undefined>;

/** What report/replay/frames.py adds to a spectator's view. */
export interface Backstage {
  mover: number | null;
  events: Event[];
  own_events: Event[] | null;
  explanation?: Explanation;
  /** What the mover's bot said of this move. */
  note: string;
  held: SeatMove[];
  /** What is needed to play the game again. */
  record: { moves: SeatMove[] };
  sentences?: Sentences;
  [hand: `hand_${number}`]: string[];
}

/** The table at one moment of a game. */
export interface Stop {
  view: View;
  backstage: Backstage;
  move: number;
  round: number;
  isDeal: boolean;
}

/** A game in the viewer. */
export interface Replay {
  game: Listing;
  /** The games on the same cards, in order. */
  seatings: Listing[];
  stops: Stop[];
  /** The index of the stop on the table. */
  at: number;
  /** Whose hand is open. With null, all are. */
  seat: number | null;
}
