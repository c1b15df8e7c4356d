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


def key_from(secret: str, occasion: str, table_id: str) -> str:
    """The same for the same secret and occasion, so that it can be given again though it is not kept."""
    return f"{table_id}.{signed(secret, occasion)[:32]}"


def signed(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(), sha256).hex()


def table_of(key: str) -> str | None:
    form = _FORM.fullmatch(key)
    return form[1] if form else None


def is_table_id(text: str) -> bool:
    return re.fullmatch("[0-9a-f]{16}", text) is not None


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()
