"""The words, environment and folder with which a bot's command is started."""

import os
import sys

from cardhall_tournament.config.commands import MODEL_PREFIX
from cardhall_tournament.process.processes import Launch
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox

# Holds only `cardhall`, so that a bot finds this Cardhall whether or not its environment is activated.
_BIN = os.path.join(os.path.dirname(__file__), "bin")
# A bot has one core, and more threads than that only fight each other.
_ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "BLIS_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMEXPR_NUM_THREADS",
        "NUMBA_NUM_THREADS",
        "RAYON_NUM_THREADS",
        "TF_NUM_INTRAOP_THREADS",
        "TF_NUM_INTEROP_THREADS",
    ),
    "1",
)


def launch(bot: Program, sandbox: Sandbox | None, building: bool = False) -> Launch:
    command, env = (bot.build, bot.env) if building else (bot.run, _ONE_THREAD | bot.env)
    if command[0].startswith(MODEL_PREFIX):
        command = sys.executable, "-P", "-m", "cardhall_bots.language", command[0].removeprefix(MODEL_PREFIX)
    if sandbox:
        return sandbox.wrap(bot, command, env, building)
    # Our own settings may hold the engine's token or the seed.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CARDHALL_")}
    libraries = [f"{bot.libraries.dir}/bin"] if bot.libraries else []
    inherited["PATH"] = os.pathsep.join([_BIN, *libraries, *os.get_exec_path()])
    inherited["_CARDHALL_PYTHON"] = sys.executable
    return Launch(list(command), {**inherited, "PWD": bot.dir, **env}, bot.dir)
