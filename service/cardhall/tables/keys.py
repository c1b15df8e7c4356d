"""Keys and invitations. Each is its table's id, a dot and 128 random bits, and only its hash is kept."""

import hmac
import re
from hashlib import sha256
from secrets import token_hex

_FORM = re.compile(r"([0-9a-f]{16})\.[0-9a-f]{32}")


def new_table_id() -> str:
    return token_hex(8)


def new_key(table_id: str) -> str:
    return f"{table_id}.{token_hex(16)}"


def key_for(invitation: str, retry_secret: str) -> str:
    """The same for the same secret, so that it can be given again. The host has only the invitation."""
    secret = retry_secret or token_hex(16)
    return f"{table_of(invitation)}.{hmac.digest(secret.encode(), invitation.encode(), sha256).hex()[:32]}"


def table_of(key: str) -> str | None:
    form = _FORM.fullmatch(key)
    return form[1] if form else None


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()
