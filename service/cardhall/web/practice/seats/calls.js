// The server's calls, as Connect JSON. Each is safe to send twice, so one that fails or hangs is sent again.

const SLOW_MS = 2000;
const HUNG_MS = 8000;
const PASSING_REASONS = ["BUSY", "TOO_MANY_WATCHERS", "STORE_UNAVAILABLE", "SHUTTING_DOWN"];

/** The server understood the call, and said no. `reason` and `rule` are its fixed codes. */
class Refusal extends Error {
  constructor(message, reason, rule) {
    super(message);
    Object.assign(this, { reason, rule });
  }
}

/** The calls that are in trouble now, each with "slow" or "lost". */
const troubles = new Map();

function setTrouble(key, kind) {
  if (troubles.get(key) === kind) return;
  if (kind) troubles.set(key, kind);
  else troubles.delete(key);
  drawConnection();
}

/** Waits, but no longer than until the browser is back on line. */
function pause(ms) {
  return new Promise((resume) => {
    setTimeout(resume, ms);
    addEventListener("online", resume, { once: true });
  });
}

/**
 * Runs `step(signal, alive)` until it succeeds or is refused, or `stop` aborts it.
 * A stream calls `alive(ms)` at each message, to say how soon the next is due.
 */
async function persist(stop, step) {
  const key = {};
  let [failures, timers] = [0, []];
  try {
    for (;;) {
      stop?.throwIfAborted();
      const attempt = new AbortController();
      const expectWithin = (ms) => {
        timers.forEach(clearTimeout);
        timers = [
          setTimeout(() => setTrouble(key, troubles.get(key) ?? "slow"), ms + SLOW_MS),
          setTimeout(() => attempt.abort(), ms + HUNG_MS),
        ];
      };
      const alive = (ms) => {
        failures = 0;
        setTrouble(key);
        expectWithin(ms);
      };
      expectWithin(0);
      stop?.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
      try {
        return await step(attempt.signal, alive);
      } catch (error) {
        stop?.throwIfAborted();
        if (error instanceof Refusal && !PASSING_REASONS.includes(error.reason)) throw error;
      } finally {
        attempt.abort();
      }
      setTrouble(key, "lost");
      await pause(Math.min(300 * 2 ** failures++, 4000));
    }
  } finally {
    timers.forEach(clearTimeout);
    setTrouble(key);
  }
}

async function post(name, type, body, signal) {
  // The address is relative, so that the page also works under a proxy's prefix.
  const headers = { "content-type": type, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`cardhall.v1.${name}`, { method: "POST", headers, body, signal });
  if (response.ok) return response;
  if (response.status >= 500) throw new Error(`the server answered ${response.status}`);
  const { message = `the server answered ${response.status}` } = await response.json().catch(() => ({}));
  throw new Refusal(message, response.headers.get("cardhall-reason"), response.headers.get("cardhall-rule"));
}

/** `name` is such as "EngineService/StartGame". */
async function call(name, request, stop) {
  const body = JSON.stringify(request);
  try {
    return await persist(stop, async (signal) => (await post(name, "application/json", body, signal)).json());
  } catch (error) {
    if (error.reason !== "BAD_TOKEN" || !(await askForToken())) throw error;
    return call(name, request, stop);
  }
}

/** A stream's messages. Each travels behind a byte of flags and four bytes of length. */
async function* stream(name, request, signal) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const body = Uint8Array.of(0, 0, 0, 0, 0, ...json);
  new DataView(body.buffer).setUint32(1, json.length);
  const reader = (await post(name, "application/connect+json", body, signal)).body.getReader();
  let bytes = new Uint8Array();
  const take = async (count) => {
    while (bytes.length < count) {
      const { value, done } = await reader.read();
      if (done) throw new Error("the stream was cut off");
      const joined = new Uint8Array(bytes.length + value.length);
      joined.set(bytes);
      joined.set(value, bytes.length);
      bytes = joined;
    }
    const taken = bytes.slice(0, count);
    bytes = bytes.subarray(count);
    return taken.buffer;
  };
  for (;;) {
    const prefix = new DataView(await take(5));
    const message = JSON.parse(new TextDecoder().decode(await take(prefix.getUint32(1))));
    const isLast = prefix.getUint8(0) & 2;
    if (!isLast) yield message;
    else if (!message.error) return;
    else {
      const reason = message.metadata?.["cardhall-reason"]?.[0];
      throw reason ? new Refusal(message.error.message, reason) : new Error(message.error.message);
    }
  }
}
