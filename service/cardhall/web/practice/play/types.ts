import type { Server } from "../seats/calls.mjs";
import type { Advice, Choice, HandOrder, Settings } from "../state/types";

/** All that the controls may ask for. */
export interface Commands {
  play(move: string): void;
  /** Plays the selected cards as the engine says that this verb can, or shows why it cannot. */
  playSelected(verb: string, meld?: number): void;
  /** A new choice puts an end to the refusal or the hint about the last. */
  choose(choice: Partial<Choice>): void;
  advise(advice: Advice): void;
  hint(): void;
  holdBy(order: HandOrder): void;
  moveCard(id: string, index: number): void;
  nextRound(): void;
  playAgain(): void;
  openCompany(): void;
  openLuck(): void;
  downloadRecord(): void;
  /** Only `cardhall play` has the viewer. */
  openViewer?(): void;
}

/** What a game needs from the page around it. */
export interface Host {
  server: Server;
  settings: Settings;
  /** Whether the server is that of `cardhall play`, which has its bots' notes and the viewer. */
  isPlay: boolean;
  /** Runs a step that calls the server. If the server refuses it, the player is told why. */
  attempt(step: () => Promise<unknown>): void;
  playAgain(): void;
  /** Opens the game afresh. */
  reopen(): void;
  /** Forgets the game, and goes to the lobby. */
  drop(): void;
  /** Called when the game, or its waiting table, comes on the screen. */
  onShown(): void;
}
