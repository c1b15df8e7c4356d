// A seat at a table of TableService, or a spectator's place at one.

/** @import { Observation, View } from "../../base/wire" */
/** @import { Saved, TableKeys, Wish } from "../state/types" */
/** @import { Server } from "./calls.mjs" */
/** @import { Listener, Seat } from "./types" */

import { hasBegun, latestFrame, latestStep } from "../state/saved.mjs";
import { isRefusal } from "./connect.mjs";
import { newGame, randomHex } from "./storage.mjs";

const HEARTBEAT_SECONDS = 5;

/**
 * With the secret, asking twice gives the same key, so a lost answer does not use the invitation up.
 * @type {(invitation: string, name: string, more?: TableKeys) => Saved}
 */
export const invited = (invitation, name, more) =>
  newGame({ table: { invitation, name, secret: randomHex(16), ...more } });

/** @type {(server: Server, wish: Wish) => Promise<Saved>} */
export async function startAtTable(server, wish) {
  const { game, players, options, level, friends, name, clock } = wish;
  const seats = Array.from({ length: players }, (_, seat) => (seat <= friends ? {} : { bot: level }));
  const request = { game, options, seats, move_seconds: friends ? clock : 0 };
  const { invitations, spectator_key } = await server.call("TableService/CreateTable", request);
  return { ...invited(invitations[0], name, { invitations, spectator_key }), wish };
}

/**
 * The same text for the same view, in whatever order its fields came.
 * @param {View} view
 */
const spelt = (view) =>
  JSON.stringify(view, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/**
 * Whether the table has lost a move that it told of, as when its database fails over. `streamed` is the step of the
 * stream's message before. A move's answer may be ahead of the stream, which then has only to catch up.
 * @type {(saved: Saved, observation: Observation, streamed: number) => boolean}
 */
export function hasGoneBack(saved, { view, events }, streamed) {
  if (!hasBegun(saved)) return false;
  if (events.some((event) => event.step <= streamed)) return true;
  const known = latestFrame(saved).view;
  return view.step === known.step ? spelt(view) !== spelt(known) : view.step < known.step && view.step <= streamed;
}

/** @type {(server: Server, saved: Saved, kept: TableKeys, listener: Listener) => Seat} */
export function tableSeat(server, saved, kept, { receive, stop }) {
  let isAfresh = false;

  /**
   * True once the game is over, and false if it must be told afresh.
   * @type {(signal: AbortSignal, alive: (ms: number) => void) => Promise<boolean>}
   */
  async function watch(signal, alive) {
    const after_step = isAfresh ? undefined : latestStep(saved);
    let streamed = after_step ?? -1;
    for await (const news of server.watch(
      { key: kept.key, after_step, heartbeat_seconds: HEARTBEAT_SECONDS },
      signal,
    )) {
      alive(HEARTBEAT_SECONDS * 1000);
      const { view } = news.observation;
      if (!isAfresh && hasGoneBack(saved, news.observation, streamed)) return false;
      streamed = view.step;
      kept.seed_sha256 = news.seed_sha256;
      try {
        receive(news, isAfresh);
      } catch (error) {
        reportError(error); // A fault of this page must not pass for a lost connection.
      }
      isAfresh = false;
      if (view.outcome) return true;
    }
    throw new Error("the stream ended before the game did");
  }

  async function join() {
    const request = { invitation: kept.invitation, name: kept.name, retry_secret: kept.secret };
    kept.key = (await server.call("TableService/JoinTable", request, stop)).key;
  }

  async function start() {
    if (!kept.key) await join();
    for (;;) {
      try {
        if (await server.persist(stop, watch)) return;
      } catch (error) {
        // What the table has lost may be the taking of this seat.
        if (isAfresh || !kept.invitation || !isRefusal(error, "BAD_KEY")) throw error;
        await join().catch(() => Promise.reject(error));
      }
      isAfresh = true;
    }
  }

  return {
    start,
    move: async (step, move) => receive(await server.call("TableService/Move", { key: kept.key, step, move }, stop)),
    check: async (_, cards) => (await server.call("TableService/GetAttempts", { key: kept.key, cards }, stop)).attempts,
    hint: async () => (await server.call("TableService/GetHint", { key: kept.key, bot: "expert" }, stop)).hint,
    arrange: async () => (await server.call("TableService/GetArrangement", { key: kept.key }, stop)).arrangement,
    resign: () => server.call("TableService/Resign", { key: kept.key }, stop),
  };
}
