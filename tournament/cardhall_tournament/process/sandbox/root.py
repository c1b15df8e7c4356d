"""When root runs Cardhall, the sandbox is started by another user, since no cap on processes binds root."""

import os
import shutil
import stat
import subprocess
from functools import cache
from pathlib import Path
from subprocess import PIPE

from cardhall_tournament.errors import Failure

USER_ID = 65533  # No system gives it to an account. Services that run as `nobody` could signal its processes.
_OPEN_TO_ALL = ("/", "/dev", "/etc", "/usr/bin")
# A program may open its pipes anew, as /dev/stdin, and only their owner may do that.
_GIVE_PIPES = (
    'pipes=; for n in 0 1 2; do [ -p /proc/$$/fd/$n ] && pipes="$pipes /proc/$$/fd/$n"; done; '
    f'chown {USER_ID} $pipes; exec "$@"'
)


def is_root() -> bool:
    """The root of a rootless container is an ordinary user to the kernel."""
    if os.getuid() or not os.path.exists("/proc/self/uid_map"):
        return False
    inside, outside, count = map(int, Path("/proc/self/uid_map").read_text().split()[:3])
    return inside == outside == 0 and count > USER_ID


def as_ordinary_user(bwrap: list[str]) -> list[str]:
    """That command, run by USER_ID.

    What it binds may lie in /root, or in a folder that only root can open. So root's own bwrap
    first shows each of those paths in a /tmp of its own.
    """
    outer = ["/bin/sh", "-c", _GIVE_PIPES, "sh", _program("nsenter"), "--preserve-credentials"]
    outer += [f"--user=/proc/{os.getpid()}/fd/{_namespace()}", bwrap[0], "--die-with-parent"]
    outer += ["--dev-bind", "/", "/", "--tmpfs", "/tmp"]
    inner = list(bwrap)
    for place, word in enumerate(bwrap):
        is_source = place == 0 or bwrap[place - 1] in ("--bind", "--ro-bind")
        if is_source and os.path.dirname(word) not in _OPEN_TO_ALL:
            inner[place] = f"/tmp/{place}"
            outer += ["--bind", word, inner[place]]
    return [*outer, _program("setpriv"), f"--reuid={USER_ID}", f"--regid={USER_ID}", "--clear-groups", *inner]


def is_closed(path: str | Path) -> bool:
    """To that user."""
    needed = stat.S_IROTH | stat.S_IXOTH * os.path.isdir(path)
    return os.stat(path).st_mode & needed != needed


def hand_over(folder: str) -> None:
    """Gives that user a folder that we made. The folder itself comes last, and so marks the work as done."""
    if os.stat(folder).st_uid != USER_ID:
        try:
            for inner, folders, files in os.walk(folder):
                for name in *folders, *files:
                    os.lchown(os.path.join(inner, name), USER_ID, USER_ID)
            os.chown(folder, USER_ID, USER_ID)
        except OSError as error:
            raise Failure(f"{folder} cannot be given to the sandbox's user: {error.strerror}") from None


@cache
def _program(name: str) -> str:
    if path := shutil.which(name, path="/usr/bin:/bin"):
        return path
    raise Failure(f"for root it needs {name}, from the package util-linux")


@cache
def _namespace() -> int:
    """A user namespace with the machine's own users. Root may mount there, even in a container."""
    command = [_program("unshare"), "--user", "/bin/sh", "-c", "echo; read _"]
    try:
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=subprocess.DEVNULL) as holder:
            assert holder.stdout
            holder.stdout.readline()
            for name in "uid_map", "gid_map":
                count = Path("/proc/self", name).read_text().split()[2]
                Path(f"/proc/{holder.pid}/{name}").write_text(f"0 0 {count}")
            return os.open(f"/proc/{holder.pid}/ns/user", os.O_RDONLY)
    except OSError:
        raise Failure(
            "it needs user namespaces, which containers often forbid, and root must be able to become "
            "another user; see docs/sandbox.md"
        ) from None
