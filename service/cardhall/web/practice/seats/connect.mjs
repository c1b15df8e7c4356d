// The Connect protocol, with JSON.

/**
 * From a proxy, Connect counts 429, 502, 503 and 504 as "unavailable". Some proxies have more of their own above 500.
 * @param {number} status
 */
const isPassing = (status) => status === 429 || status >= 500;

/** The call was answered with a no. `reason` and `rule` are the server's fixed codes, and a proxy gives neither. */
export class Refusal extends Error {
  constructor(message = "", reason = "", rule = "") {
    super(message);
    this.reason = reason;
    this.rule = rule;
  }
}

/** The call did not reach the server, and may well do so later. */
export class Unavailable extends Error {
  /** @param {number} waitMs As long as the proxy has asked for. */
  constructor(waitMs) {
    super("the server is unavailable");
    this.waitMs = waitMs;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} reasons
 * @returns {error is Refusal}
 */
export const isRefusal = (error, ...reasons) => error instanceof Refusal && reasons.includes(error.reason);

/**
 * For `catch`: these refusals give undefined, and any other error is passed on.
 * @type {(...reasons: string[]) => (error: unknown) => undefined}
 */
export function ignoring(...reasons) {
  return (error) => {
    if (!isRefusal(error, ...reasons)) throw error;
  };
}

/** @type {(address: string, request: RequestInit) => Promise<Response>} */
export async function post(address, request) {
  const response = await fetch(address, { method: "POST", ...request });
  const { ok, status, headers } = response;
  if (ok) return response;
  const reason = headers.get("cardhall-reason") ?? "";
  if (!reason && isPassing(status)) throw new Unavailable(1000 * Number(headers.get("retry-after")) || 0);
  const answer = await response.json().catch(() => null);
  throw new Refusal(
    answer?.message ?? `its answer had the status ${status}`,
    reason,
    headers.get("cardhall-rule") ?? "",
  );
}

/**
 * In a stream, each message travels behind a byte of flags and four bytes of length.
 * @param {object} message
 */
export function envelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = Uint8Array.of(0, 0, 0, 0, 0, ...json);
  new DataView(bytes.buffer).setUint32(1, json.length);
  return bytes;
}

/** @param {Response} response */
export async function* messagesOf(response) {
  const reader = response.body?.getReader();
  let bytes = new Uint8Array();
  /** @param {number} count */
  async function take(count) {
    while (bytes.length < count) {
      const more = (await reader?.read())?.value;
      if (!more) throw new Error("the stream was cut off");
      const joined = new Uint8Array(bytes.length + more.length);
      joined.set(bytes);
      joined.set(more, bytes.length);
      bytes = joined;
    }
    const taken = bytes.slice(0, count);
    bytes = bytes.subarray(count);
    return taken.buffer;
  }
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
