import type { Attributes, Child } from "../base/types";
import type { Event, Explanation, View } from "../base/wire";

/** Where a player may press: the stock, the pile's top card or one below it, a meld, or a card in the hand. */
export type Place = "stock" | "pile" | "buried" | "meld" | "hand";

/** All that `drawTable` draws. */
export interface Scene {
  view: View;
  /** By seat. */
  names: string[];
  /** By seat: the cards, for each hand that is open. */
  hands: (string[] | undefined)[];
  /** By seat: the move that an open hand has chosen, while others still choose. */
  held: (string | undefined)[];
  /** The seat at the near side of the table. */
  near: number;
  /** What has just happened. If that ended a round, the scoring is drawn. */
  events: Event[];
  /** Of the tricks, the round and the game that have ended. */
  explanation?: Partial<Explanation>;
  /** Set for a plug-in. */
  sentences?: Sentences;
  /** Who won, where that is not what the cards say. */
  verdict?: Child;

  // A page on which somebody plays adds the rest.

  /** The attributes that make a card, pile or meld a button. */
  control?: (place: Place, value: string) => Attributes;
  /** The near hand, drawn its own way. */
  ownHand?: () => Child;
  /** What stands beside the near seat's name. */
  tools?: Child;
  /** What stands in the heading. */
  clock?: Child;
  /** By seat: how it left the game, if it did. */
  out?: ("resigned" | "forfeited" | false)[];
}

/** A plug-in's, by the kinds of its events, such as "{seat} swapped {cards}". */
export type Sentences = Record<string, string>;

/** What is particular to one game's table. */
export interface Drawing {
  middle: Child;
  heading?: string;
  /** What stands beside a seat's name. */
  fact?: (seat: number) => Child;
}

/** The words for each of the engine's codes, from its figures and the player whom it is about. */
export type Wordings = Record<
  string,
  (figures: Record<string, number>, about: { by: Child; whose: Child; cards: string[] }) => Child
>;
