"""What `cardhall --help` shows: the commands by job, the exit codes and the environment variables."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperGroup

# In the order in which a newcomer needs them.
JOBS = {
    "Write a bot": ("new-bot", "check-bot", "match", "play", "games"),
    "Improve a bot": ("gate", "review", "transcript", "tune"),
    "Run a league": ("run", "report", "view", "history", "export", "replay"),
    "Host or enter a contest": ("contest", "submit", "connect", "similar"),
    "Build an app": ("serve", "engine", "sit"),
    "Add a game": ("new-game",),
}
EXIT_CODES = {
    "0": "It is done, or the answer is yes. A forfeit is a result too, and so is a league that stops at "
    "--max-time.",
    "1": "The answer is no: a check failed, a record is illegal or damaged, or the candidate is not better.",
    "2": "It could not be done, because of bad input, a failure of the machine or a bug.",
    "3": "The gate is undecided.",
    "130": "It was interrupted.",
}
VARIABLES = {
    "CARDHALL_KEY": "Your key in a contest, which is the part of your link after the #.",
    "CARDHALL_TOKEN": "The bearer token that `serve` asks for and --engine sends.",
    "OPENAI_BASE_URL": "The endpoint of an `llm:` bot.",
    "OPENAI_API_KEY": "Its key, which goes into no file, log or version.",
}


class Overview(TyperGroup):
    """Typer can group commands only with Rich, which is slow to import."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        def section(heading: str, rows: Iterable[object]) -> None:
            with formatter.section(heading):
                formatter.write_dl([*rows])

        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for job, names in JOBS.items():
            section(job, ((f"{name:10}", self.commands[name].short_help) for name in names))
        section("Options", (each.get_help_record(ctx) for each in self.get_params(ctx)))
        section("Exit codes", EXIT_CODES.items())
        section("Environment variables", VARIABLES.items())
