// A seat in a game that this browser keeps, against EngineService. The player has seat 0.

/** @import { SeatMove, View } from "../../base/wire" */
/** @import { Saved, Wish } from "../state/types" */
/** @import { Server } from "./calls.mjs" */
/** @import { Listener, Seat } from "./types" */

import { newGame } from "./storage.mjs";

/** @type {(server: Server, wish: Wish) => Promise<Saved>} */
export async function startInBrowser(server, wish) {
  const { game, players, options, level } = wish;
  const { position } = await server.call("EngineService/StartGame", { game, players, options });
  const seats = position.observations.map((_, seat) => ({
    name: "",
    joined: true,
    resigned: false,
    timeouts: 0,
    bot: seat ? level : "",
  }));
  return newGame({ browser: { level, position, moves: [] }, players: seats, wish });
}

/** @type {(server: Server, kept: NonNullable<Saved["browser"]>, listener: Listener) => Seat} */
export function browserSeat(server, kept, { receive, attempt, stop }) {
  /**
   * @param {{view: View}} seen
   * @param {string} bot
   */
  function suggest({ view }, bot) {
    const request = { observation: { view }, bot, bot_seed: Math.floor(Math.random() * 2 ** 31) };
    return server.call("EngineService/SuggestMove", request, stop);
  }

  /** @param {SeatMove[]} moves */
  async function apply(moves) {
    const answer = await server.call("EngineService/ApplyMoves", { state: kept.position.state, moves }, stop);
    kept.position = answer.position;
    kept.moves?.push(...moves);
    receive({ observation: kept.position.observations[0] });
  }

  // Where all move at once, the bots wait for the player, so that two moves never start from one state.
  async function letBotsMove() {
    for (;;) {
      const { acting_seats: seats, observations } = kept.position;
      if (!seats.length || seats.includes(0)) return;
      const moves = seats.map(async (seat) => ({ seat, move: (await suggest(observations[seat], kept.level)).move }));
      await apply(await Promise.all(moves));
    }
  }

  return {
    start() {
      receive({ observation: kept.position.observations[0] });
      return letBotsMove();
    },
    async move(_, move) {
      await apply([{ seat: 0, move }]);
      attempt(letBotsMove);
    },
    check: async ({ view }, cards) =>
      (await server.call("EngineService/CheckSelection", { observation: { view }, cards }, stop)).attempts,
    hint: (frame) => suggest(frame, "expert"),
    arrange: ({ game, options, hand }) =>
      server.call("EngineService/ArrangeHand", { game, options, cards: hand }, stop),
    async luck() {
      const { game, seed, options, scores } = kept.position.state;
      const record = { game, seed, options, players: scores.length, moves: kept.moves };
      return kept.moves && (await server.call("EngineService/JudgeLuck", { record }, stop)).luck;
    },
  };
}
