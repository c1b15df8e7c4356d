"""The house expert's opinion of a bot's decisions. It may import the store, the bots and the engine."""
