"""The Python environment that a league's `libraries` asks for."""

import json
import os
import sys
from hashlib import sha256
from pathlib import Path

from cardhall_tournament.config.league import League
from cardhall_tournament.errors import Failure
from cardhall_tournament.process.one_off import run_to_end
from cardhall_tournament.process.processes import Launch
from cardhall_tournament.process.program import Libraries
from cardhall_tournament.process.sandbox.bubblewrap import own_packages
from cardhall_tournament.versions.unpacking import remove

LIBRARIES = "libraries"
_MARK = "made-by"
_INSTALL_MS = 3_600_000


def libraries_for(league: League, folder: Path) -> Libraries | None:
    if league.libraries is None:
        return None
    name = sha256(json.dumps(league.libraries).encode()).hexdigest()[:16]
    return Libraries(league.libraries, str(folder.resolve() / LIBRARIES / name), league.game)


def _maker(libraries: Libraries) -> str:
    return json.dumps([sys.version, sys.base_prefix, libraries.dir, own_packages(libraries.game)])


def is_installed(libraries: Libraries) -> bool:
    """By this Python, in this place. The environment is ready only once it is marked."""
    mark = Path(libraries.dir, _MARK)
    return mark.exists() and mark.read_text() == _maker(libraries)


def install(libraries: Libraries) -> None:
    if is_installed(libraries):
        return
    home = Path(libraries.dir)
    remove(home)
    steps = [[sys.executable, "-m", "venv", str(home)]]
    if libraries.requirements:
        pip = [str(home / "bin" / "python"), "-m", "pip", "--disable-pip-version-check", "--no-input"]
        steps.append([*pip, "install", "--quiet", "--", *libraries.requirements])
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CARDHALL_", "PYTHON"))}
    for words in steps:
        failure, output, _ = run_to_end(Launch(words, env, "/"), _INSTALL_MS)
        if failure:
            raise Failure(f"the league's libraries could not be installed: {words[2]} {failure}\n{output}")
    [packages] = home.glob("lib/python*/site-packages")
    for name, path in own_packages(libraries.game).items():
        if not (packages / name).exists():
            (packages / name).parent.mkdir(exist_ok=True)
            (packages / name).symlink_to(path)
    (home / _MARK).write_text(_maker(libraries))
