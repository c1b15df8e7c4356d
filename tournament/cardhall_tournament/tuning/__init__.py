"""The search for a bot's best numbers. It may import the runner, and all that the runner may."""
