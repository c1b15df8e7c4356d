// A seat at a table of TableService, or a spectator's place at one.

/** @import { Observation, View } from "../../base/wire" */
/** @import { Saved, TableKeys } from "../state/types" */
/** @import { Server } from "./calls.mjs" */
/** @import { Listener, Seat } from "./types" */

import { hasBegun, latestFrame, latestStep } from "../state/saved.mjs";
import { ignoring, isRefusal } from "./connect.mjs";

const HEARTBEAT_SECONDS = 5;
const [REMATCH_LOOKS, REMATCH_LOOK_MS] = [100, 3000];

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
      const { hints, seed_sha256, timeouts_allowed } = news;
      Object.assign(kept, { game: view.game, seat: view.seat, hints, seed_sha256, timeouts_allowed });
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

  /** The stream ends with the game, so for a few minutes this asks whether the others want to play again. */
  async function listenForRematch() {
    const hasOthers = saved.players.filter((player) => !player.bot).length > 1 && !kept.hasOwnBots;
    for (let look = 0; hasOthers && kept.seat != null && look < REMATCH_LOOKS; look++) {
      await new Promise((resume) => setTimeout(resume, REMATCH_LOOK_MS));
      receive(await server.call("TableService/GetTable", { key: kept.key, after_step: latestStep(saved) }, stop));
    }
  }

  async function start() {
    if (!kept.key) await join();
    for (;;) {
      try {
        if (await server.persist(stop, watch)) return listenForRematch().catch(ignoring("BAD_KEY"));
      } catch (error) {
        // What the table has lost may be the taking of this seat.
        if (isAfresh || !kept.invitation || !isRefusal(error, "BAD_KEY")) throw error;
        await join().catch(() => Promise.reject(error));
      }
      isAfresh = true;
    }
  }

  const hosted = () => ({ table: kept.key?.split(".")[0], host_key: kept.host_key });
  const resign = () => server.call("TableService/Resign", { key: kept.key }, stop);

  return {
    start,
    move: async (step, move) => receive(await server.call("TableService/Move", { key: kept.key, step, move }, stop)),
    check: async (_, cards) => (await server.call("TableService/GetAttempts", { key: kept.key, cards }, stop)).attempts,
    hint: async () => (await server.call("TableService/GetHint", { key: kept.key, bot: "expert" }, stop)).hint,
    arrange: async () => (await server.call("TableService/GetArrangement", { key: kept.key }, stop)).arrangement,
    luck: async () => (await server.call("TableService/GetLuck", { key: kept.key }, stop)).luck,
    resign,
    async reinvite(seat) {
      const { invitation } = await server.call("TableService/Reinvite", { ...hosted(), seat }, stop);
      kept.invitations = kept.invitations?.with(seat, invitation);
    },
    // The host's call is refused if the last guest has just come, where a resignation would lose the game.
    leave: () => (kept.host_key ? server.call("TableService/DeleteTable", hosted(), stop) : resign()),
  };
}
