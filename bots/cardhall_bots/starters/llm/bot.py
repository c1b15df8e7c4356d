"""A Cardhall bot that asks a language model. Set OPENAI_API_KEY, OPENAI_BASE_URL or both."""

import os

from cardhall import Observation
from cardhall_bots import LanguageModel, describe, rules, run

MODEL = os.environ.get("MODEL", "gpt-4o-mini")  # As your provider spells it.

ADVICE = """
Look at what the other seats have shown before you choose.
"""


class MyModel(LanguageModel):
    # CHANGE THIS FUNCTION. It returns the system's message and the user's.
    # Cardhall adds how to answer, reads the move, and asks again if that is refused.
    def prompt(self, observation: Observation) -> tuple[str, str]:
        view = observation.view
        return rules(view.game, view.options) + "\n" + ADVICE, describe(observation, legal=True)


if __name__ == "__main__":
    run(MyModel(MODEL))
