"""house:expert, with a folder for each game. All of it lies here, so that the sandbox can cover it."""
