// A game server on Cardhall, for Node 18 or later, with no packages. See docs/guides/build-an-app.md.
import { randomInt, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const ENGINE = process.env.ENGINE ?? "http://127.0.0.1:8080";
const TOKEN = process.env.CARDHALL_TOKEN;
const AWAY_MS = Number(process.env.AWAY_MS ?? 30_000);
const KEEP_MS = 3_600_000;
const PAGE = readFileSync(new URL("page.html", import.meta.url));

class Refusal extends Error {
  constructor(status, body) {
    super(body.message);
    Object.assign(this, { status, body });
  }
}

// The engine remembers nothing, so any call may be sent again.
async function engine(call, request, tries = 5) {
  const response = await fetch(`${ENGINE}/cardhall.v1.EngineService/${call}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(TOKEN && { authorization: `Bearer ${TOKEN}` }) },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(10_000),
  }).catch(() => null);
  if (response?.ok) return response.json();
  if (response?.status === 400) {
    const [reason, rule] = ["reason", "rule"].map((name) => response.headers.get(`cardhall-${name}`));
    throw new Refusal(400, { reason, rule, message: (await response.json()).message });
  }
  if (tries === 1) throw new Error(`${call}: the engine answered ${response?.status ?? "nothing"}`);
  await new Promise((resume) => setTimeout(resume, 200));
  return engine(call, request, tries - 1);
}

// A secret key for each player. It alone says who is moving.
const players = new Map();

class Table {
  constructor(position) {
    this.position = position; // Has every card. It never leaves this process.
    this.queue = Promise.resolve();
    this.seats = position.observations.map(() => ({ key: randomUUID(), pages: new Set(), bot: false }));
    for (const [seat, { key }] of this.seats.entries()) players.set(key, { table: this, seat });
    this.expiry = setTimeout(() => this.expire(), KEEP_MS);
  }

  // One change at a time. Two moves applied to the same state would lose one of them.
  inTurn(change) {
    const done = this.queue.then(change);
    this.queue = done.catch(() => {}).then(() => this.playBots());
    return done;
  }

  async apply(seat, move) {
    ({ position: this.position } = await engine("ApplyMoves", {
      state: this.position.state,
      moves: [{ seat, move }],
    }));
    for (const [each, { pages }] of this.seats.entries()) {
      for (const page of pages) push(page, this.position.observations[each]);
    }
    this.expiry.refresh();
  }

  get attended() {
    return this.seats.some(({ pages, bot }) => pages.size && !bot);
  }

  expire() {
    if (this.attended) this.expiry.refresh();
    else for (const { key } of this.seats) players.delete(key);
  }

  // Bots play only while some person does, so a game that everybody has left waits for them.
  botToMove() {
    return this.attended ? this.position.acting_seats.find((seat) => this.seats[seat].bot) : undefined;
  }

  async playBots() {
    try {
      for (let seat = this.botToMove(); seat !== undefined; seat = this.botToMove()) {
        const observation = this.position.observations[seat];
        const { move } = await engine("SuggestMove", { observation, bot_seed: randomInt(2 ** 31) });
        await this.apply(seat, move);
      }
    } catch (error) {
      console.error(error.message);
      setTimeout(() => this.inTurn(() => {}), 5000);
    }
  }

  // A view stands alone, so a reloaded page needs only the latest. Its player takes the seat back.
  watch(seat, page) {
    const sitter = this.seats[seat];
    clearTimeout(sitter.timer);
    sitter.bot = false;
    sitter.pages.add(page);
    page.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
    push(page, { ...this.position.observations[seat], events: [] });
    page.on("close", () => {
      sitter.pages.delete(page);
      if (!sitter.pages.size) sitter.timer = setTimeout(() => this.leave(seat), AWAY_MS);
    });
    this.inTurn(() => {});
  }

  leave(seat) {
    this.seats[seat].bot = true;
    return this.inTurn(() => {});
  }
}

function push(page, observation) {
  page.write(`data: ${JSON.stringify(observation)}\n\n`);
}

async function readJson(request) {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) {
    text += chunk;
    if (text.length > 10_000) throw new Refusal(413, { message: "the request is too long" });
  }
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw new Refusal(400, { message: "the request is not JSON" });
  }
}

async function route(request, response) {
  if (request.method === "GET" && request.url === "/") {
    return void response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(PAGE);
  }
  if (request.method === "POST" && request.url === "/tables") {
    // Never pass on a seed or deals: whoever chose them would know the cards.
    const { game, players, options } = await readJson(request);
    const { position } = await engine("StartGame", { game, players, options });
    return { keys: new Table(position).seats.map(({ key }) => key) };
  }
  const [, key, action] = request.url.match(/^\/seats\/([\w-]+)\/(\w+)$/) ?? [];
  const { table, seat } = players.get(key) ?? {};
  switch (table && `${request.method} ${action}`) {
    case "GET stream":
      return table.watch(seat, response);
    case "POST move": {
      const { move } = await readJson(request);
      await table.inTurn(() => table.apply(seat, move));
      return {};
    }
    case "POST leave":
      await table.leave(seat);
      return {};
    default:
      throw new Refusal(404, { message: "there is no such seat or action" });
  }
}

const server = createServer(async (request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  try {
    const body = await route(request, response);
    if (body) send(200, body);
  } catch (error) {
    if (error instanceof Refusal) return send(error.status, error.body);
    console.error(error.message);
    send(503, { message: "try again" });
  }
});
server.listen(process.env.PORT ?? 3000, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
