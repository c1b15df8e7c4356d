import type { Library, Listing, Mark } from "#web/viewer/types.ts";

/** `Review` in review/findings.py. */
export interface Review {
  version: string | null;
  games: number;
  rounds: number;
  cost_per_round: number;
  kinds: { kind: string; cost: number; cost_per_round: number }[];
  costliest: Mark[];
}

/** `BotFigures` in report_page.py. */
export interface Bot {
  key: string;
  name: string;
  has_page?: boolean;
  standing?: string;
  faults?: string;
  faulted?: number;
  games?: [played: number, won: number, lost: number];
  opponents?: [key: string, played: number, ahead: number, behind: number][];
  /** Of the version that plays now. */
  review?: Review;
  was_reviewed?: boolean;
}

/** The data of a page that has the bots' pages in it. */
export interface Report extends Library {
  bots: Bot[];
  /** The key of the bot whose own page this is. */
  home: string | null;
  unit: "game" | "round";
  seats: number;
}

/** How many games each filter lists, where that is known. */
export type Counts = Record<string, number | undefined>;

export interface Opponent {
  key: string;
  name: string;
  /** The games in which the bot finished ahead of it, behind it, and level with it. */
  record?: number[];
}

/** One round of one bot. */
export interface Round {
  game: Listing;
  seat: number;
  number: number;
  move: number;
  ending: string;
  won: number;
  lost: number;
}
