// A seat in a game that this browser keeps, against EngineService. The player has seat 0.
//
// Both kinds of seat are made from (saved, receive, stop), and have the same four methods:
//   start()           plays on from where the game stands, and passes all news to `receive`
//   move(step, move)  rejects with a Refusal if the move is not taken
//   hint(frame)       gives {move, why}
//   arrange(view)     gives {melds, loose, deadwood, discards} for the hand
// A seat at a table also has resign().

async function startInBrowser({ game, players, options, level }) {
  const { position } = await call("EngineService/StartGame", { game, players, options });
  const seats = position.observations.map((_, seat) => ({ name: "", bot: seat ? level : "", joined: true }));
  return newSavedGame({ browser: { level, position }, players: seats });
}

function browserSeat(saved, receive, stop) {
  const kept = saved.browser;
  const engine = (name, request) => call(`EngineService/${name}`, request, stop);
  const suggest = ({ view, legal }, bot) =>
    engine("SuggestMove", { observation: { view, legal }, bot, bot_seed: Math.floor(Math.random() * 2 ** 31) });

  async function apply(moves) {
    kept.position = (await engine("ApplyMoves", { state: kept.position.state, moves })).position;
    receive({ observation: kept.position.observations[0] });
  }

  // Where all move at once, the bots wait for the player, so that two moves never start from one state.
  async function letBotsMove() {
    for (let seats; (seats = kept.position.acting_seats).length && !seats.includes(0);) {
      const choose = async (seat) => ({
        seat,
        move: (await suggest(kept.position.observations[seat], kept.level)).move,
      });
      await apply(await Promise.all(seats.map(choose)));
    }
  }

  return {
    start() {
      receive({ observation: kept.position.observations[0] });
      return letBotsMove();
    },
    async move(step, move) {
      await apply([{ seat: 0, move }]);
      attempt(letBotsMove);
    },
    hint: (frame) => suggest(frame, "expert"),
    arrange: ({ game, options, hand }) => engine("ArrangeHand", { game, options, cards: hand }),
  };
}
