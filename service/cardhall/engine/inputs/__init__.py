"""States and observations that come from outside: their checks, and the states that fit an observation."""
