import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { Server } from "#web/practice/seats/calls.mjs";
import { envelope, messagesOf } from "#web/practice/seats/connect.mjs";

/** Calls a proxy that gives these answers in turn, and gives the outcome, the paths asked for, and what was said. */
async function callThrough(...answers) {
  const [paths, said] = [[], []];
  const proxy = createServer((request, response) => {
    const [status, body, headers] = answers[paths.push(request.url) - 1];
    response.writeHead(status, { connection: "close", ...headers }).end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const caller = { token: () => "", onTrouble: () => said.push(server.trouble) };
  const server = new Server(`http://127.0.0.1:${proxy.address().port}/cards`, caller);
  const outcome = await server.call("EngineService/ListGames", {}).catch((error) => error);
  proxy.close();
  return { outcome, paths, said };
}

describe("a call", { concurrency: true }, () => {
  const passing = [[429], [502], [503], [504], [200, "<p>Sign in"], [503, "{}", { "cardhall-reason": "BUSY" }]];
  for (const answer of passing) {
    test(`is sent again after ${JSON.stringify(answer)}, under the page's path`, async () => {
      const { outcome, paths, said } = await callThrough(answer, [200, '{"games": []}']);
      assert.deepEqual(outcome, { games: [] });
      assert.deepEqual(paths, Array(2).fill("/cards/cardhall.v1.EngineService/ListGames"));
      assert.ok(said.some(Boolean) && !said.at(-1));
    });
  }

  for (const status of [403, 404, 413]) {
    test(`is refused by a proxy's ${status}, which it names`, async () => {
      assert.match((await callThrough([status, "<p>No"])).outcome.message, new RegExp(String(status)));
    });
  }

  test("is refused by the server's own 429", async () => {
    const { outcome } = await callThrough([429, '{"message": "too many"}', { "cardhall-reason": "RATE_LIMITED" }]);
    assert.deepEqual([outcome.reason, outcome.message], ["RATE_LIMITED", "too many"]);
  });
});

test("a stream's messages arrive whole however they are cut, and then its refusal", async () => {
  const end = envelope({ error: { message: "gone" }, metadata: { "cardhall-reason": ["BAD_KEY"] } });
  end[0] = 2;
  const bytes = Uint8Array.of(...envelope({ name: "é♠" }), ...envelope({}), ...end);
  for (const size of [1, 7, bytes.length]) {
    const body = new ReadableStream({
      start(stream) {
        for (let at = 0; at < bytes.length; at += size) stream.enqueue(bytes.slice(at, at + size));
      },
    });
    const messages = messagesOf({ body });
    assert.deepEqual([(await messages.next()).value, (await messages.next()).value], [{ name: "é♠" }, {}]);
    await assert.rejects(messages.next(), { reason: "BAD_KEY" });
  }
});
