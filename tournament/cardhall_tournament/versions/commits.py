"""A bot as it is in a commit: git:REF, or git:REF:PATH."""

import os
import subprocess
import tarfile
from tempfile import TemporaryFile, gettempdir
from typing import IO

from cardhall.engine.errors import quote
from cardhall_tournament.config.entrants import COMMIT_PREFIX
from cardhall_tournament.errors import Failure, Refusal
from cardhall_tournament.versions.blame import check_room


def write_commit(source: str, folder: str, tar: IO[bytes]) -> None:
    """PATH is read as git reads it, from the repository's top. Without one it is `folder` itself."""
    ref, colon, path = source.removeprefix(COMMIT_PREFIX).partition(":")
    top = _git(folder, "rev-parse", "--show-toplevel")
    try:
        tree = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{tree}}")
    except Refusal:
        hint = "a checkout in CI may have a branch only as origin/NAME"
        if _git(folder, "rev-parse", "--is-shallow-repository") == "true":
            hint += ", and this one is shallow, so run `git fetch --unshallow` or raise its fetch-depth"
        raise Refusal(f"the repository at {top} has no commit {quote(ref)}; {hint}") from None
    path = path if colon else "./"
    if path.partition("/")[0] in (".", ".."):
        path = _git(folder, "rev-parse", "--show-prefix") + path
    inside = f"{os.path.normpath(path)}/".removeprefix("./")
    with TemporaryFile() as whole:
        try:
            _git(top, "rev-parse", "--verify", f"{tree}:{inside}")
        except Refusal:
            raise Refusal(f"that commit has no folder {quote(path)}, counted from {top}") from None
        # From the whole tree, since the .gitattributes of the folders above apply too.
        _git(top, "--literal-pathspecs", "archive", "--format=tar", tree, "--", inside or ".", output=whole)
        whole.seek(0)
        _copy_folder(whole, inside, tar)
    tar.seek(0)


def _copy_folder(whole: IO[bytes], inside: str, tar: IO[bytes]) -> None:
    with tarfile.open(fileobj=whole) as source, tarfile.open(fileobj=tar, mode="w") as target:
        for member in source:
            if member.name.startswith(inside):
                member.name, member.pax_headers = member.name.removeprefix(inside), {}
                target.addfile(member, source.extractfile(member) if member.isreg() else None)
        if not target.getmembers():
            raise Refusal("that commit has no files there, or its .gitattributes marks them export-ignore")


def _git(folder: str, *words: str, output: IO[bytes] | int = subprocess.PIPE) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", folder, *words], stdout=output, stderr=subprocess.PIPE, check=False
        )
    except FileNotFoundError:
        raise Failure("git is not installed") from None
    if done.returncode:
        refusal = Refusal(f"git says: {os.fsdecode(done.stderr).strip()}")
        check_room(gettempdir(), refusal)
        raise refusal
    return os.fsdecode(done.stdout or b"").removesuffix("\n")
