"""The house bots of Gin Rummy."""
