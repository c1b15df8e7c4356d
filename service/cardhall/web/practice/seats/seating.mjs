// The ways to a seat at a table: an invitation, a table of one's own, strangers, or the same people again.

/** @import { Saved, TableKeys, Wish } from "../state/types" */
/** @import { Server } from "./calls.mjs" */

import { newGame, randomHex } from "./storage.mjs";

/**
 * With the secret, asking twice gives the same key, so a lost answer does not use the invitation up.
 * @type {(invitation: string, name: string, more?: TableKeys) => Saved}
 */
export const invited = (invitation, name, more) =>
  newGame({ table: { invitation, name, secret: randomHex(16), ...more } });

/** @type {(server: Server, wish: Wish) => Promise<Saved>} */
export async function startAtTable(server, wish) {
  const { game, players, options, level, friends, name, clock } = wish;
  if (wish.strangers) {
    const request = { game, options, players, name, move_seconds: clock, retry_secret: randomHex(16) };
    return newGame({ table: { key: (await server.call("TableService/FindTable", request)).key }, wish });
  }
  const seats = Array.from({ length: players }, (_, seat) => (seat <= friends ? {} : { bot: level }));
  const request = { game, options, seats, ...(friends && { move_seconds: clock, hints: Boolean(wish.hints) }) };
  const { invitations, spectator_key, host_key } = await server.call("TableService/CreateTable", request);
  return { ...invited(invitations[0], name, { invitations, spectator_key, host_key }), wish };
}

/** @type {(server: Server, table: TableKeys) => Promise<Saved>} */
export async function rematch(server, { key, hasOwnBots }) {
  return newGame({ table: { key: (await server.call("TableService/Rematch", { key })).key, hasOwnBots } });
}
