"""A bot that asks a language model for each move."""

import os
import re
import sys
from collections import Counter
from random import Random

from msgspec.structs import replace

from cardhall.engine.errors import GameError
from cardhall.engine.events import Event
from cardhall.engine.games import GAMES
from cardhall.engine.inputs.sampling import sample
from cardhall.engine.play import check_move
from cardhall.engine.views import Observation
from cardhall_bots.language.words import describe, rules
from cardhall_bots.playing import Bot, annotate

TRIES = 4  # For one move. After that the game is forfeited.
_NOTE_LENGTH = 2000  # The referee keeps a note's start, and the conclusion is at its end.
_FORMAT = "Think briefly. Then end your answer with a line that has only MOVE: and your move."
_MARKED = re.compile(r"""\bmove\b[*"'` ]*[:=][\s*"'`]*([^\n"*`}]+)""", re.IGNORECASE)


class LanguageModel(Bot):
    """`LanguageModel(model)` is a `Bot` that asks that model, as `llm:MODEL` does. It needs the extra `llm`.

    It reads these environment variables. Set the last two in the bot's `env` or with `--env`, since a bot
    inherits no variable whose name begins with `CARDHALL_`.

    - `OPENAI_BASE_URL`: The endpoint, which must speak OpenAI's chat completions.
    - `OPENAI_API_KEY`: Its key, which goes into no file, log or version.
    - `CARDHALL_LIST_MOVES`: With `false`, the model is not sent the legal moves, which give much away.
    - `CARDHALL_REQUEST`: A JSON object whose fields are added to each request.
    """

    def __init__(self, model: str) -> None:
        from cardhall_bots.language.provider import Provider

        self._provider = Provider(model)
        self._untold: tuple[Event, ...] = ()  # Those that came with moves for which it was not asked.

    def prompt(self, observation: Observation) -> tuple[str, str]:
        """Gives the system's message, which providers cache, and the user's. Override it to steer
        the model.
        """
        lists_moves = os.environ.get("CARDHALL_LIST_MOVES", "").lower() not in ("false", "no", "0")
        view = observation.view
        return rules(view.game, view.options), describe(observation, legal=lists_moves)

    def start(self, seat: int, bot_seed: int) -> None:
        self._untold = ()

    def act(self, observation: Observation, rng: Random) -> str:
        self._untold += observation.events
        if len(observation.legal) == 1:
            return observation.legal[0]
        observation, self._untold = replace(observation, events=self._untold), ()
        usage = Counter(calls=0, tokens_in=0, tokens_out=0, retries=0, illegal_moves=0)
        try:
            return self._ask(observation, usage)
        finally:
            annotate("", **usage)

    def _ask(self, observation: Observation, usage: Counter[str]) -> str:
        """After too many refusals it gives the last answer, which the referee refuses too."""
        system, user = self.prompt(observation)
        messages = [
            {"role": "system", "content": system},
            {"role": "user", "content": f"{user}\n\n{_FORMAT}"},
        ]
        for attempt in range(TRIES):
            thoughts, answer = self._provider.ask(messages, usage)
            usage.update(calls=1, retries=int(attempt > 0))
            annotate(f"{thoughts}\n\n{answer}".strip()[-_NOTE_LENGTH:])
            move = move_in(answer, observation.legal)
            if not (refusal := why_refused(move, observation)):
                break
            usage["illegal_moves"] += 1
            print(f"refused {move!r}, from {answer[-300:]!r}: {refusal}", file=sys.stderr)
            messages += [
                {"role": "assistant", "content": answer or "(nothing)"},
                {"role": "user", "content": f"That move was refused: {refusal}. Choose another. {_FORMAT}"},
            ]
        return move


def move_in(answer: str, legal: tuple[str, ...]) -> str:
    """What follows the last MOVE:, or else the last line, or the one legal move that this line names."""
    answer = answer.rpartition("</think>")[2].strip("` \n")
    if marked := _MARKED.findall(answer):
        return str(marked[-1]).strip(" .'<>\r")[:200]
    line = answer.rpartition("\n")[2].strip(" .*`'\"")
    named = [move for move in legal if re.search(rf"(?i)\b{re.escape(move)}\b(?![,=]\w)", line)]
    return named[0] if len(named) == 1 else line[:200]


def why_refused(move: str, observation: Observation) -> str:
    """In the engine's words. A refusal gives away no hidden card, so any state that fits gives the same."""
    assert observation.view.seat is not None
    try:
        if GAMES[observation.view.game].read(move).text not in observation.legal:
            check_move(sample(observation, seed="any")[0], observation.view.seat, move)
    except GameError as error:
        return str(error)
    return ""
