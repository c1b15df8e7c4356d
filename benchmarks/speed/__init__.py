"""How fast each part is, for docs/speed.md."""
