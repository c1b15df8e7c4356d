// A seat at a table of TableService, or a spectator's place at one. browser.js lists the methods.
// `saved.table` has the `key`, or until then an `invitation`. The host's also has the others' links.

const HEARTBEAT_SECONDS = 5;

// With the secret, asking twice gives the same key, so a lost answer does not use the invitation up.
const invited = (invitation, name, more) =>
  newSavedGame({ table: { invitation, name, secret: randomHex(16), ...more } });

async function startAtTable({ game, players, options, level, friends, name, clock }) {
  const seats = Array.from({ length: players }, (_, seat) => (seat <= friends ? {} : { bot: level }));
  const request = { game, options, seats, move_seconds: friends ? clock : 0 };
  const { invitations, spectator_key } = await call("TableService/CreateTable", request);
  return invited(invitations[0], name, { invitations, spectator_key });
}

function tableSeat(saved, receive, stop) {
  const kept = saved.table;
  const table = (name, request) => call(`TableService/${name}`, { key: kept.key, ...request }, stop);

  async function watch(signal, alive) {
    const request = { key: kept.key, after_step: latestStep(saved), heartbeat_seconds: HEARTBEAT_SECONDS };
    for await (const news of stream("TableService/Watch", request, signal)) {
      alive(HEARTBEAT_SECONDS * 1000);
      kept.seed_sha256 = news.seed_sha256;
      try {
        receive(news);
      } catch (error) {
        reportError(error); // A fault of this page must not pass for a lost connection.
      }
      if (news.observation.view.outcome) return;
    }
    throw new Error("the stream ended before the game did");
  }

  return {
    async start() {
      const { invitation, name, secret } = kept;
      kept.key ??= (await table("JoinTable", { invitation, name, retry_secret: secret })).key;
      await persist(stop, watch);
    },
    move: async (step, move) => receive(await table("Move", { step, move })),
    hint: async () => (await table("GetHint", { bot: "expert" })).hint,
    arrange: async () => (await table("GetArrangement")).arrangement,
    resign: () => table("Resign"),
  };
}
