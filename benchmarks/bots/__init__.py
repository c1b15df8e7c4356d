"""How well the house bots play and review, for docs/house-bots.md."""
