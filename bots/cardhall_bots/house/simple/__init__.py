"""house:simple, with a module for each game."""
