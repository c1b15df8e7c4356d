import type { Child } from "../../base/types";
import type {
  Arrangement,
  Attempt,
  Event,
  Explanation,
  Luck,
  Observation,
  Options,
  Player,
  Position,
  RoundExplanation,
  SeatMove,
  TrickExplanation,
  View,
} from "../../base/wire";

/** An observation, as it is shown. A round's scoring is a frame of its own. */
export interface Frame {
  view: View;
  legal: string[];
  events: Event[];
  explanation: Partial<Explanation>;
  /** Who ran out of time or resigned before these events. */
  notices?: Event[];
}

/** What a seat hears of its game. Only a table says who sits there. */
export interface News {
  observation: Observation;
  seats?: Player[];
  ms_left?: number;
}

/** The game that a host asked for. */
export interface Wish {
  game: string;
  players: number;
  options: Options;
  level: string;
  friends: number;
  name: string;
  clock: number;
  /** With strangers, the other seats are all theirs. */
  strangers?: boolean;
  hints?: boolean;
}

export type HandOrder = "suit" | "rank" | "melds" | "own";

/** A seat at a table has its `key`, or until then an `invitation`. The host's also has the others' links. */
export interface TableKeys {
  key?: string;
  invitation?: string;
  name?: string;
  secret?: string;
  invitations?: string[];
  spectator_key?: string;
  host_key?: string;
  /** Set if the other seats are the player's own bots, under `cardhall play`. */
  hasOwnBots?: boolean;
  /** These are what the table has said of itself. */
  game?: string;
  seat?: number;
  hints?: boolean;
  seed_sha256?: string;
  timeouts_allowed?: number;
}

/** A game as the browser stores it, in version 1. Every later page must open that. */
export interface Saved {
  /** Its name in the address. */
  id: string;
  started: number;
  /** The path of its server, since a proxy may put several under one origin. */
  home?: string;
  /** Set if it could not be opened the last time. */
  stuck?: boolean;
  /** For a game that is kept here, and not at a table. */
  browser?: { level: string; position: Position; moves?: SeatMove[] };
  table?: TableKeys;
  wish?: Wish;
  players: Player[];
  /** The frame on the screen. */
  shown?: Frame;
  /** The frames that come next. */
  waiting: Frame[];
  /** Why each trick of the latest round was won. */
  tricks: TrickExplanation[];
  /** The working of each round that has been shown. */
  sheet: RoundExplanation[];
  /** The events and notices of the round on the screen. */
  story: Event[];
  hand: { by: HandOrder; order: string[] };
  /** What the player's own bots said of their latest moves, under `cardhall play`. */
  notes?: Note[];
  /** Once the player has asked for it. */
  luck?: Luck;
}

export interface Note {
  round: number;
  /** Of the view that the move answered. */
  step: number;
  seat: number;
  text: string;
}

/** A game that has a frame to show. */
export type Begun = Saved & { shown: Frame };

export type OptionValues = Record<string, number | boolean>;

/** What the player chose last time. */
export interface Settings
  extends Partial<Pick<Wish, "game" | "level" | "friends" | "name" | "clock" | "strangers" | "hints">> {
  games?: Record<string, { players?: number; options?: OptionValues }>;
  pace?: number;
  notesAtOnce?: boolean;
  handBy?: HandOrder;
  /** The games whose rules the player has been shown. */
  known?: string[];
}

export interface Advice {
  kind: "prompt" | "hint" | "refusal" | "news" | "trouble";
  words: Child;
  code?: string;
}

/** What the player is in the middle of. A reload loses it. */
export interface Choice {
  /** The ids of cards in the hand. */
  selected: string[];
  /** The engine's word on the selected cards, once it has come. */
  attempts?: Attempt[];
  /** The moves between which the player is asked to choose. */
  choices?: string[];
  bid?: string;
  hint?: string;
  advice?: Advice;
}

/** The game on the screen. */
export interface Game {
  saved: Begun;
  choice: Choice;
  /** Those that the player has not yet acted after. */
  notices: Event[];
  /** The engine's, of this hand or of the one before. */
  arrangement?: Arrangement;
  /** When the table's clock runs out. */
  deadline?: number;
}
