"""How often the ratings, the gate and the tuner are right, for docs/statistics.md."""
