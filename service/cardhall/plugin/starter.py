"""The package that `cardhall new-game` writes, from the files in template/."""

import errno
import os
from pathlib import Path
from string import Template

# Each file of the package, and its template.
_FILES = {
    "pyproject.toml": "pyproject.toml.in",
    "$module/__init__.py": "init.py.in",
    "$module/game.py": "game.py.in",
    "$module/bot.py": "bot.py.in",
    "$module/rules.md": "rules.md.in",
    "tests/test_game.py": "test_game.py.in",
}


def module_of(id: str) -> str:
    return f"cardhall_{id.replace('-', '_')}"


def write_package(id: str, folder: Path) -> None:
    """Raises FileExistsError, having written nothing, if anything is in the way."""
    words = {"id": id, "name": id.replace("-", " ").title(), "module": module_of(id)}
    targets = {folder / Template(path).substitute(words): source for path, source in _FILES.items()}
    for target in targets:
        for path in target, *target.parents:
            if os.path.lexists(path) and (path == target or not path.is_dir()):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    for target, source in targets.items():
        text = Template((Path(__file__).with_name("template") / source).read_text(encoding="utf-8"))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text.substitute(words), encoding="utf-8")
