"""Statistics, as pure functions of results. Nothing is imported here, so that the gate needs no numpy."""
