"""The checks of a bot, for `check-bot`, leagues and uploads. It may import `match` and below."""
