"""The bots that `cardhall new-bot` and a contest hand out. Each folder here is copied.

The lines between the comments "FOR some games" and "END" are left out of a starter for another game.
"""

import errno
import os
import re
from pathlib import Path

# For each language, the file that has the function to change.
MAIN_FILES = {
    "python": "bot.py",
    "javascript": "bot.mjs",
    "go": "main.go",
    "rust": "src/main.rs",
    "java": "Bot.java",
    "c": "bot.c",
}
_PART = re.compile(r"^[ \t]*(?:#|//) FOR ([\w -]+)\n(.*?)^[ \t]*(?:#|//) END\n", re.MULTILINE | re.DOTALL)


def write_starter(language: str, folder: Path, game: str | None = None) -> None:
    """For one game, or for all. Raises FileExistsError, having written nothing, if a file is in the way."""
    source = Path(__file__).with_name(language)
    # pip compiles the Python starter as it installs it.
    files = [path for path in source.rglob("*") if path.is_file() and "__pycache__" not in path.parts[-2:]]
    targets = {folder / path.relative_to(source): path for path in sorted(files)}
    if os.path.lexists(folder / ".gitignore"):  # A new repository often has its own.
        targets.pop(folder / ".gitignore", None)
    for target in targets:
        blocked = [path for path in target.parents if os.path.lexists(path) and not path.is_dir()]
        if target.parent.is_dir():
            blocked += [path for path in target.parent.iterdir() if path.name.lower() == target.name.lower()]
        if blocked:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(blocked[0]))
    for target, path in targets.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        text = path.read_text(encoding="utf-8")
        with target.open("x", encoding="utf-8") as file:
            file.write(_PART.sub(lambda part: part[2] if game in (None, *part[1].split()) else "", text))
