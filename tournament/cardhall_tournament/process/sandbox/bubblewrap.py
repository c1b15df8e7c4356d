"""What a sandboxed program sees, as a command for bubblewrap."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from glob import glob
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from cardhall.engine.errors import quote
from cardhall.engine.games import GAMES, installed, plugin_entry
from cardhall_bots.house import EXPERTS
from cardhall_tournament.config.league import League
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.process.one_off import Ending, run_to_end
from cardhall_tournament.process.processes import Launch
from cardhall_tournament.process.program import Program
from cardhall_tournament.process.sandbox import caps, root, seccomp
from cardhall_tournament.process.sandbox.protections import Protection, probe

# Not its real path, which would tell the bot where the others are, and could show up in its scratch folder.
BOT_FOLDER = "/bot"
_LIBRARIES = "/libraries"
# Python looks here only for its own version, and so never loads a msgspec that was compiled for another.
_USER_BASE = "/cardhall"
_USER_PACKAGES = f"{_USER_BASE}/lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
# etc/usercustomize.py puts this last on Python's path. The system's other packages need the system's numpy.
_LAST_RESORT = f"{_USER_PACKAGES}/last-resort"
_USER_ID = "1000"  # As in etc/passwd.
SCRATCH_MB = 64
BUILD_SCRATCH_MB = 2048
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/mono", "/etc/R")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_ETC = Path(__file__).with_name("etc")
# For `cardhall engine`: the script in _BIN starts the Python that runs us, whichever `python3` the bot has.
_BIN = Path(__file__).with_name("bin")
_PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
_PYTHON_LIB = os.path.join(os.path.realpath(sys.base_prefix), sys.platlibdir)
_PYTHON_PACKAGES = f"{_PYTHON_LIB}/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
_OWN_PACKAGES = ("cardhall", "cardhall_bots", "cardhall_tournament", "msgspec", "google.protobuf", "numpy")
# With no network, these would take up to a minute to give up.
_NO_RETRIES = dict.fromkeys(("npm_config_fetch_retries", "CARGO_NET_RETRY", "PIP_RETRIES"), "0")
# Makes the sandbox the kernel's first choice when memory runs out, and opens the filter for bwrap.
_BEFORE_BWRAP = 'echo 1000 >/proc/self/oom_score_adj; exec "$@" 3<"$0"'


@cache
def own_packages(game: str = "") -> dict[str, str]:
    """Where the packages are that a bot needs in order to import Cardhall, or to start its engine."""
    specs = {name.replace(".", "/"): find_spec(name) for name in _OWN_PACKAGES}
    ours = {name: os.path.dirname(spec.origin) for name, spec in specs.items() if spec and spec.origin}
    ours["google/_upb"] = os.path.join(os.path.dirname(ours["google/protobuf"]), "_upb")  # Its compiled part.
    if os.path.isdir(compiled := f"{ours['numpy']}.libs"):
        ours["numpy.libs"] = compiled
    entry = plugin_entry(game) if game and game not in GAMES else None
    return ours | {os.path.basename(path): path for path in installed.paths(entry)} if entry else ours


class Sandbox(Struct, frozen=True):
    read: tuple[str, ...] = ()  # Shown to every bot, beside the system's programs.
    hidden: tuple[str, ...] = ()  # Covered up where they lie within what is shown.
    game: str = ""  # If it is a plug-in, its package is shown.
    shows_expert: bool = False

    def shown(self, bot: Program | None = None) -> list[str]:
        paths = self._shown_for_bots(bot)
        python = [path for path in (_PYTHON, _PYTHON_LIB) if os.path.exists(path)]
        return [*(path for path in python if not is_within(path, paths)), *paths]

    def _shown_for_bots(self, bot: Program | None) -> list[str]:
        settings = [path for pattern in _SETTINGS for path in glob(pattern)]
        environments = [*self.read, *([bot.libraries.dir] if bot and bot.libraries else [])]
        pythons = [base for path in environments for base in _base_python(path)]
        paths = (*_SYSTEM, *settings, *own_packages(self.game).values(), *pythons, *self.read)
        return [path for path in paths if os.path.exists(path)]

    def search_path(self) -> str:
        given = [f"{path}/bin" for path in self.read if os.path.isdir(f"{path}/bin")]
        shown = self.shown()
        ours = [path for path in os.get_exec_path() if is_within(path, shown)]
        return os.pathsep.join(dict.fromkeys([*given, *ours, *_SYSTEM_PATH]))

    def can_see(self, bot: Program, path: str) -> bool:
        own, shown = [bot.dir, *([bot.libraries.dir] if bot.libraries else [])], self.shown(bot)
        return all(
            is_within(each, own) or (is_within(each, shown) and not is_within(each, self.hidden))
            for each in (os.path.abspath(path), os.path.realpath(path))
        )

    def wrap(
        self, bot: Program, command: Sequence[str], env: dict[str, str], building: bool = False
    ) -> Launch:
        words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--disable-userns"]
        words += ["--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"]
        words += ["--uid", _USER_ID, "--gid", _USER_ID, "--proc", "/proc", "--dev", "/dev"]
        for scratch in "/tmp", "/dev/shm":
            words += ["--size", str((BUILD_SCRATCH_MB if building else SCRATCH_MB) << 20), "--tmpfs", scratch]
        shown = self.shown(bot)
        # Our Python is shown without whatever else its owner has installed in it.
        is_private = _has_python_packages() and not is_within(_PYTHON_PACKAGES, self._shown_for_bots(bot))
        for path in shown:
            is_link = path in _SYSTEM and os.path.islink(path)
            words += ["--symlink", os.readlink(path), path] if is_link else ["--ro-bind", path, path]
            if is_private and path == _PYTHON_LIB:
                words += ["--tmpfs", _PYTHON_PACKAGES]
        words += ["--symlink", _PYTHON, f"{_USER_BASE}/python", "--symlink", str(_BIN), f"{_USER_BASE}/bin"]
        for name in "passwd", "group", "hosts":
            words += ["--ro-bind", str(_ETC / name), f"/etc/{name}"]
        for name, path in own_packages(self.game).items():
            words += ["--symlink", path, f"{_LAST_RESORT if name == 'numpy' else _USER_PACKAGES}/{name}"]
        words += ["--ro-bind", str(_ETC / "usercustomize.py"), f"{_USER_PACKAGES}/usercustomize.py"]
        search_path = self.search_path()
        if bot.libraries:
            words += ["--ro-bind", bot.libraries.dir, _LIBRARIES]
            search_path = f"{_LIBRARIES}/bin:{search_path}"
        covered: list[str] = []
        expert = () if self.shows_expert else (EXPERTS, os.path.realpath(EXPERTS))
        hidden = [path for path in (*self.hidden, *expert) if is_within(path, shown) and os.path.exists(path)]
        if root.is_root():  # Nothing can be covered within a closed folder, so that is covered whole.
            above = {str(parent) for path in hidden for parent in Path(path).parents}
            hidden += [path for path in above if is_within(path, shown) and root.is_closed(path)]
        for path in sorted(hidden):
            if not is_within(path, covered):
                covered.append(path)
                is_dir = os.path.isdir(path)
                words += (
                    ["--tmpfs", path, "--remount-ro", path] if is_dir else ["--ro-bind", os.devnull, path]
                )
        words += ["--bind" if building else "--ro-bind", bot.dir, BOT_FOLDER, "--chdir", BOT_FOLDER]
        if is_private:
            words += ["--remount-ro", _PYTHON_PACKAGES]
        # Otherwise both are writable memory with no bound.
        words += ["--remount-ro", "/", "--remount-ro", "/dev", "--clearenv"]
        # Otherwise the bot could lower its oom_score_adj, or write to the memory of bwrap's own process.
        words += ["--remount-ro", "/proc"]
        if root.is_root():  # A sandboxed bot's folder is always a copy that we made.
            for folder in [bot.dir] * bot.has_folder + ([bot.libraries.dir] if bot.libraries else []):
                root.hand_over(folder)
            words = root.as_ordinary_user(words)
        base = {
            "PATH": f"{_USER_BASE}/bin:{search_path}",
            "HOME": "/tmp",
            "TMPDIR": "/tmp",
            "LANG": "C.UTF-8",
        }
        base |= {"USER": "bot", "LOGNAME": "bot", "PYTHONUSERBASE": _USER_BASE}
        for name, value in (base | (_NO_RETRIES if building else {}) | env).items():
            words += ["--setenv", name, value]
        words += ["--seccomp", "3"]
        threads = caps.BUILD_THREADS if building else caps.BOT_THREADS
        words = ["/bin/sh", "-c", _BEFORE_BWRAP, seccomp.filter_path(), *words]
        # The bot can read the environment that bwrap itself was given, in /proc/1/environ.
        return Launch([*words, "--", *caps.capping(threads), *command], {}, "/", threads)

    def failure(self) -> str:
        """Why the sandbox cannot start on this machine, or nothing if it can."""
        if not shutil.which("bwrap"):
            return "the sandbox needs bubblewrap 0.8 or later, on Linux, and bwrap is not installed"
        if root.is_root() and (closed := next(filter(root.is_closed, self.shown()), None)):
            return (
                f"sandboxed bots do not run as root, so let every user read {closed}, as with chmod -R a+rX"
            )
        try:
            trial = self._run("true")
        except Failure as failure:
            return f"the sandbox cannot start: {failure}"
        if not trial.failure:
            return ""
        return (
            f"the sandbox cannot start: {trial.output or trial.failure}\nIt needs bubblewrap 0.8 or later "
            "and user namespaces, which containers and AppArmor often forbid; see docs/sandbox.md"
        )

    def check(self) -> None:
        """Before a bot is blamed for not starting, since the cause may be the sandbox's."""
        if missing := [path for path in self.read if not os.path.exists(path)]:
            raise Failure(f"there is no {quote(missing[0], 300)}, which the league file's read names")
        if failure := self.failure():
            raise Failure(failure)

    def protections(self) -> list[Protection]:
        """What is in force on this machine, for this user. Only the first call tries them."""
        return list(_protections())

    def _run(self, *command: str) -> Ending:
        return run_to_end(self.wrap(Program(dir="/usr", has_folder=False), command, {}), 60_000)


@cache
def _protections() -> list[Protection]:
    plain = Sandbox()
    return probe(plain.failure(), lambda script: not plain._run("sh", "-c", script).failure)


def sandbox_for(league: League, *folders: Path) -> Sandbox | None:
    """The league's sandbox, if it has one. It hides these folders, the league file and every bot's source."""
    if not league.sandbox:
        return None
    for path in league.read:
        if is_within(path, ["/proc", "/dev", BOT_FOLDER, _LIBRARIES, _USER_BASE]) or path in ("/", "/tmp"):
            raise Refusal(f"read: showing {path} would undo the sandbox; name the folders that the bots need")
    hidden = [
        *map(os.path.realpath, folders),
        league.file,
        *league.hidden,
        *(bot.source for bot in league.bots),
    ]
    paths = tuple(path for path in hidden if path and os.path.isabs(path))
    return Sandbox(league.read, paths, league.game, shows_expert=league.house_bots is not False)


def is_within(path: str, folders: Sequence[str]) -> bool:
    return any(path == folder or path.startswith(folder + "/") for folder in folders)


def _has_python_packages() -> bool:
    return os.path.isdir(_PYTHON_PACKAGES) and not os.path.islink(_PYTHON_PACKAGES)


def _base_python(path: str) -> list[str]:
    """A Python environment is no use without the installation that it was made from."""
    with suppress(OSError):
        if home := re.search(r"^home = (/.+)/bin$", Path(path, "pyvenv.cfg").read_text(), re.MULTILINE):
            return [] if is_within(home[1], _SYSTEM) else [home[1], os.path.realpath(home[1])]
    return []
