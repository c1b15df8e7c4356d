"""What a bot needs beside its own files, since the sandbox can download nothing."""

import os
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cardhall.engine.errors import quote
from cardhall_tournament.config.reading import as_text
from cardhall_tournament.process.launch import launch
from cardhall_tournament.process.one_off import run_to_end
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox.bubblewrap import Sandbox

_MOST_LINES = 200
_OWN = ("cardhall", "msgspec", "numpy", "protobuf")  # Bots are shown these without their metadata.
_INSTALLED = """\
import sys, importlib.metadata as m
for name in sys.argv[1:]:
    for each in list(m.distributions(name=name))[:1]: print(name, each.version)
"""


class Recipe(NamedTuple):
    """For putting a bot's dependencies into its folder. The commands are typed there."""

    tool: str
    commands: str
    after: str = ""


RECIPES = (
    Recipe("pip", "python3 -m pip install --target . -r requirements.txt", "This suits pure Python."),
    Recipe("npm", "npm install --omit=dev --install-links", "Upload node_modules too, and have no build."),
    Recipe("Go", "go mod vendor"),
    Recipe("cargo", "mkdir -p .cargo\ncargo vendor > .cargo/config.toml"),
    Recipe(
        "Java",
        "sed -i.old 's|javac|& -cp lib/*|; s|-cp classes|&:lib/*|' bot.toml",
        "First put the jar files into a folder lib. The command adds that to both class paths.",
    ),
)


def requirements_file(bot: Program) -> Path | None:
    paths = Path(bot.dir).iterdir() if bot.has_folder else ()
    files = (path for path in paths if path.name.lower() == "requirements.txt")
    return next((path for path in files if path.is_file() and not path.is_symlink()), None)


def unmet(file: Path, bot: Program, sandbox: Sandbox | None) -> list[str]:
    """Each requirement that the bot's Python does not meet, with what it has in its place."""
    with file.open("rb") as content:
        wanted, problems = _read(as_text(content).read(1 << 16))
    there = _installed({canonicalize_name(each.name) for each in wanted}, bot, sandbox)
    for each in wanted:
        found = there.get(canonicalize_name(each.name))
        if found is None:
            problems.append(f"{quote(each.name)} is missing")
        elif not each.specifier.contains(found, prereleases=True):
            problems.append(f"{quote(str(each))} is asked for, and there is version {quote(found)}")
    return problems


def _read(text: str) -> tuple[list[Requirement], list[str]]:
    wanted, problems = [], []
    for line in text.replace("\\\n", " ").replace("\xa0", " ").splitlines()[:_MOST_LINES]:
        line = re.sub(r"(^|\s)(#|--(?!requirement|editable)).*", "", line).strip()
        try:
            if line and not line.startswith(("-i ", "-f ", "-c ")):  # Those only say where to look.
                wanted += [each for each in [Requirement(line)] if not each.marker or each.marker.evaluate()]
        except (ValueError, KeyError):
            problems.append(f"{quote(line)} names no library, as numpy>=2 does")
    return wanted, problems


def _installed(names: set[str], bot: Program, sandbox: Sandbox | None) -> dict[str, str]:
    """Its own Python says, which also sees what has been installed into the bot's folder."""
    python = bot.run[0] if re.match("python|pypy", os.path.basename(bot.run[0])) else "python3"
    asking = launch(replace(bot, run=(python, "-c", _INSTALLED, *names)), sandbox)
    output = run_to_end(asking, bot.limits.start_ms, kept=1 << 16).output
    there = {name: version(name) for name in _OWN if sandbox or bot.libraries}
    return there | dict(_bundled(bot)) | dict(re.findall(r"(?m)^(\S+) (\S+)$", output))


def _bundled(bot: Program) -> Iterator[tuple[str, str]]:
    """In a folder below its own, which it must put on its path itself."""
    for path in Path(bot.dir).glob("*/*.dist-info"):
        name, _, number = path.stem.partition("-")
        yield canonicalize_name(name), number
