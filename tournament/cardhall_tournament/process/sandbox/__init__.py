"""The sandbox. docs/sandbox.md says what it stops and what it does not.

It may import `config`, and `linux`, `processes` and `program` from the folder above.
"""

from cardhall_tournament.process.sandbox.bubblewrap import (
    BOT_FOLDER,
    Sandbox,
    is_within,
    own_packages,
    sandbox_for,
)
from cardhall_tournament.process.sandbox.protections import Protection

__all__ = ["BOT_FOLDER", "Protection", "Sandbox", "is_within", "own_packages", "sandbox_for"]
