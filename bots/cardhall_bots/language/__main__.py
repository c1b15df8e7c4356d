"""What the runner starts for llm:MODEL."""

import sys

from cardhall_bots import LanguageModel, run

run(LanguageModel(sys.argv[1]))
