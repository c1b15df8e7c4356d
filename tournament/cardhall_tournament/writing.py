"""Writing files that others may be reading."""

import os
from pathlib import Path


def write_all(folder: Path, texts: dict[str, str]) -> None:
    """A reader sees the old file or the new one, never half of one."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        draft = folder / f".{name}.{os.getpid()}.draft"
        try:
            draft.write_text(text, encoding="utf-8", errors="replace")
            draft.replace(folder / name)
        finally:
            draft.unlink(missing_ok=True)
