// An example bot that searches, with no dependencies. It tries each legal move in many guesses at the hidden
// cards, and has `cardhall engine` play the round out. It is made for SIPA.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

// More is stronger and slower. A fixed number, unlike a look at the clock, gives the same moves every time.
const PLAY_OUTS = Number(process.env.PLAY_OUTS ?? 200);

const engine = spawn("cardhall", ["engine"], { stdio: ["pipe", "pipe", "inherit"] });
const answers = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();
let calls = 0;

async function ask(call, request) {
  engine.stdin.write(`${JSON.stringify({ id: ++calls, call, request })}\n`);
  const { value, done } = await answers.next();
  if (done) throw new Error("the engine has stopped");
  const { response, error } = JSON.parse(value);
  if (error) throw new Error(`${call}: ${error.reason}: ${error.message}`);
  return response;
}

// The seat's lead over the best of the others. Points past the end of the game are worth nothing.
function worth({ scores, outcome }, { seat, options }) {
  if (outcome) return outcome.places[seat] === 1 ? options.target : -options.target;
  return scores[seat] - Math.max(...scores.filter((_, other) => other !== seat));
}

async function choose(view, legal, botSeed) {
  if (legal.length === 1) return legal[0];
  const { results } = await ask("PlayOut", {
    observation: { view },
    count: Math.ceil(PLAY_OUTS / legal.length),
    first_moves: legal.map((move) => ({ seat: view.seat, move })),
    bot: "simple",
    round_only: true,
    seed: `${botSeed} ${view.step}`,
  });
  // Each guess has one result for each move, in the order of `legal`.
  const totals = legal.map(() => 0);
  for (const [index, result] of results.entries()) totals[index % legal.length] += worth(result, view);
  return legal[totals.indexOf(Math.max(...totals))];
}

await ask("ListGames", {}); // The engine starts up now, and not on the first move's clock.
let botSeed = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, type, view, legal, bot_seed } = JSON.parse(line);
  if (type === "start") botSeed = bot_seed;
  if (id === undefined) continue;
  console.log(JSON.stringify(type === "act" ? { id, move: await choose(view, legal, botSeed) } : { id }));
}
engine.stdin.end();
