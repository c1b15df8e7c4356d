// The server's calls. Each is safe to send twice, so one that fails or hangs is sent again.

/** @import { CallName, RequestOf, ResponseOf, WatchRequest, WatchResponse } from "../../base/wire" */
/**
 * @typedef {object} Caller
 * @property {() => string} token The server's bearer token, or "".
 * @property {() => Promise<boolean>} askForToken False if the player has none to give.
 * @property {() => void} onTrouble Called when `trouble` may have changed.
 */

import { envelope, isRefusal, messagesOf, post, Refusal, Unavailable } from "./connect.mjs";

const SLOW_MS = 2000;
const HUNG_MS = 8000;
const LONGEST_WAIT_MS = 60_000;
const PASSING_REASONS = ["BUSY", "TOO_MANY_WATCHERS", "STORE_UNAVAILABLE", "SHUTTING_DOWN"];

/**
 * Waits, but no longer than until the browser is back on line.
 * @param {number} ms
 */
function pause(ms) {
  return new Promise((resume) => {
    setTimeout(resume, ms);
    globalThis.addEventListener?.("online", resume, { once: true });
  });
}

export class Server {
  #caller;
  /** @type {Map<object, "slow" | "lost">} The calls that are in trouble now. */
  #troubles = new Map();

  /**
   * @param {string} home The address of the page, which behind a proxy may be any path.
   * @param {Caller} caller
   */
  constructor(home, caller) {
    this.home = home.endsWith("/") ? home : `${home}/`;
    this.#caller = caller;
  }

  /** What to tell the player of the connection, or "". */
  get trouble() {
    if ([...this.#troubles.values()].includes("lost")) return "The server is out of reach. Trying again…";
    return this.#troubles.size ? "Waiting for the server…" : "";
  }

  /**
   * @template {CallName} Name
   * @param {Name} name
   * @param {RequestOf<Name>} request
   * @param {AbortSignal} [stop]
   * @returns {Promise<ResponseOf<Name>>}
   */
  async call(name, request, stop) {
    const body = JSON.stringify(request);
    try {
      return await this.persist(stop, async (signal) => (await this.#post(name, "json", body, signal)).json());
    } catch (error) {
      if (!isRefusal(error, "BAD_TOKEN") || !(await this.#caller.askForToken())) throw error;
      return this.call(name, request, stop);
    }
  }

  /**
   * @param {WatchRequest} request
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<WatchResponse>}
   */
  async *watch(request, signal) {
    yield* messagesOf(await this.#post("TableService/Watch", "connect+json", envelope(request), signal));
  }

  /**
   * Runs a step until it succeeds or is refused, or `stop` aborts it.
   * A stream calls `alive(ms)` at each message, to say how soon the next is due.
   * @template Answer
   * @param {AbortSignal | undefined} stop
   * @param {(signal: AbortSignal, alive: (ms: number) => void) => Promise<Answer>} step
   * @returns {Promise<Answer>}
   */
  async persist(stop, step) {
    const key = {};
    let failures = 0;
    const onAlive = () => {
      failures = 0;
      this.#setTrouble(key, undefined);
    };
    try {
      for (;;) {
        stop?.throwIfAborted();
        try {
          return await this.#tryOnce(key, stop, step, onAlive);
        } catch (error) {
          stop?.throwIfAborted();
          if (error instanceof Refusal && !PASSING_REASONS.includes(error.reason)) throw error;
          this.#setTrouble(key, "lost");
          const asked = error instanceof Unavailable ? Math.min(error.waitMs, LONGEST_WAIT_MS) : 0;
          await pause(Math.max(asked, Math.min(300 * 2 ** failures++, 4000)));
        }
      }
    } finally {
      this.#setTrouble(key, undefined);
    }
  }

  /**
   * @template Answer
   * @param {object} key
   * @param {AbortSignal | undefined} stop
   * @param {(signal: AbortSignal, alive: (ms: number) => void) => Promise<Answer>} step
   * @param {() => void} onAlive
   */
  async #tryOnce(key, stop, step, onAlive) {
    const attempt = new AbortController();
    /** @type {number[]} */
    let timers = [];
    /** @param {number} ms */
    const expectWithin = (ms) => {
      timers.forEach(clearTimeout);
      timers = [
        setTimeout(() => this.#setTrouble(key, this.#troubles.get(key) ?? "slow"), ms + SLOW_MS),
        setTimeout(() => attempt.abort(), ms + HUNG_MS),
      ];
    };
    expectWithin(0);
    stop?.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
    try {
      return await step(attempt.signal, (ms) => {
        onAlive();
        expectWithin(ms);
      });
    } finally {
      timers.forEach(clearTimeout);
      attempt.abort();
    }
  }

  /**
   * @param {object} key
   * @param {"slow" | "lost" | undefined} kind
   */
  #setTrouble(key, kind) {
    if (this.#troubles.get(key) === kind) return;
    if (kind) this.#troubles.set(key, kind);
    else this.#troubles.delete(key);
    this.#caller.onTrouble();
  }

  /**
   * @param {CallName} name
   * @param {string} type
   * @param {BodyInit} body
   * @param {AbortSignal} signal
   */
  #post(name, type, body, signal) {
    const token = this.#caller.token();
    const headers = { "content-type": `application/${type}`, ...(token && { authorization: `Bearer ${token}` }) };
    return post(`${this.home}cardhall.v1.${name}`, { headers, body, signal });
  }
}
