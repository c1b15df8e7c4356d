"""An invitation as a user gives it, and taking its seat."""

import os
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from cardhall.tables.keys import signed, table_of
from cardhall_tournament.errors import Refusal
from cardhall_tournament.sitting.client import TableClient
from cardhall_tournament.text import say


class Invitation(NamedTuple):
    url: str  # Of the server, with a slash at its end.
    secret: str
    game: str | None  # A link may name it.


def read_invitation(text: str, to: str | None) -> Invitation:
    """A link from the page, or a bare invitation. No message quotes it, since it opens a seat."""
    address, mark, fragment = text.strip().partition("#")
    link = dict(parse_qsl(fragment))
    secret = link.get("invitation", "") if mark else address
    if not table_of(secret):
        raise Refusal("that is no invitation; give the whole link, in quotes, or what CreateTable gave")
    if not (to or mark):
        raise Refusal("--to: give the server's address, since the invitation is not a link")
    try:
        parts = urlsplit(to or address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise Refusal("give the server's address beginning with https:// or http://")
    return Invitation(f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/", secret, link.get("to"))


def join(client: TableClient, invitation: str, name: str) -> str:
    """The seat's key. This user gets the same one each time, and so can come back after a restart."""
    secret = signed(_own_secret(), invitation)
    return str(client.call("JoinTable", invitation=invitation, name=name, retry_secret=secret).key)


def _own_secret() -> str:
    """It must not follow from the invitation, which the host has too."""
    home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    path = Path(home, "cardhall", "sit-secret")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a+b", opener=partial(os.open, mode=0o600)) as file:
            if not file.tell():
                file.write(token_hex(32).encode())
            file.seek(0)  # Of two that start at once, the first to write counts.
            return file.read(64).decode(errors="replace")
    except OSError as error:
        say(f"cannot keep {path} ({error.strerror}), so the seat is lost if this command is stopped")
        return token_hex(32)
