import type { Arrangement, Attempt, Hint, Luck, View } from "../../base/wire";
import type { Frame, News } from "../state/types";

/** The player's place in a game, whether the browser keeps that or a table does. */
export interface Seat {
  /** Plays on from where the game stands, and passes all news on. */
  start(): Promise<void>;
  /** Rejects with a Refusal if the move is not taken. */
  move(step: number, move: string): Promise<void>;
  /** Which moves these cards of the hand make, or else why they make none. */
  check(frame: Frame, cards: string[]): Promise<Attempt[]>;
  hint(frame: Frame): Promise<Hint>;
  arrange(view: View): Promise<Arrangement>;
  /** Once the game is over. Undefined if its moves were not kept. */
  luck(): Promise<Luck | undefined>;
  /** Only a table has a result to show afterwards. */
  resign?(): Promise<unknown>;
  /** Gives a guest's seat a new invitation, which only the host can. */
  reinvite?(seat: number): Promise<void>;
  /** Leaves a table that has not begun. */
  leave?(): Promise<unknown>;
}

/** Whoever a seat tells. */
export interface Listener {
  /** With `isAfresh`, the game is told from its start, since the table has lost some of what it told before. */
  receive(news: News, isAfresh?: boolean): void;
  /** Runs a step that nobody waits for. */
  attempt(step: () => Promise<unknown>): void;
  stop: AbortSignal;
}
