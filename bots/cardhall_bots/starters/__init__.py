"""The bots that `cardhall new-bot` hands out. Each folder here is copied as it is."""

import errno
import os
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


def write_starter(language: str, folder: Path) -> None:
    """Raises FileExistsError, having written nothing, if anything is in the way."""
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
        with target.open("xb") as file:
            file.write(path.read_bytes())
