"""A bot's commands, which are split as a shell would split them and run without one."""

import os
import re
import shlex
from collections.abc import Sequence

from cardhall.engine.errors import quote, suggest
from cardhall_bots.house import LEVELS
from cardhall_tournament.errors import Refusal

MODEL_PREFIX = "llm:"
_SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "<", "2>&1", "&"}


def split_command(what: str, command: object) -> tuple[str, ...]:
    if isinstance(command, str):
        try:
            words = shlex.split(command.replace("\xa0", " "))  # As it is pasted from a page.
        except ValueError as error:
            raise Refusal(f"{what} cannot be split into words: {str(error).lower()}") from None
        if _SHELL_WORDS.intersection(words, command.split()):  # In quotes, | is only an argument.
            raise Refusal(f"{what} is run without a shell; for &&, | or > write sh -c '…'")
    elif isinstance(command, list) and all(type(word) in (str, int) for word in command):
        words = list(map(str, command))
    else:
        raise Refusal(f"{what} must be text, or a list of words, not {quote(command)}")
    if any("\0" in word for word in words):
        raise Refusal(f"{what} holds a NUL character")
    return tuple(words)


def house_level(run: tuple[str, ...]) -> str | None:
    if not run or not run[0]:
        raise Refusal("run is empty")
    name = " ".join(run).lower()
    if not name.startswith("house:"):
        return None
    level = name.removeprefix("house:").strip()
    if level not in LEVELS:
        raise Refusal(f"there is no {quote(name)}; {suggest(name, [f'house:{level}' for level in LEVELS])}")
    return level


def model_of(run: Sequence[str]) -> str | None:
    if not run[0].lower().startswith(MODEL_PREFIX):
        return None
    words = " ".join(run)[len(MODEL_PREFIX) :].split()
    if len(words) != 1:
        raise Refusal("write llm: and then the model's name, as its provider spells it")
    return words[0]


def as_typed(*commands: object) -> str:
    """Those of the commands that were given as text, before splitting took their backslashes out."""
    return " ".join(command for command in commands if isinstance(command, str))


def path_candidates(command: Sequence[str]) -> list[str]:
    """The words, and their parts between =, : and spaces, as in --book=a.bin, classes:b.jar or sh -c '…'."""
    parts = [part for word in command for part in (word, *re.split(r"[=:;\s]+", word))]
    return [*dict.fromkeys(os.path.normpath(part) for part in parts if part)]
