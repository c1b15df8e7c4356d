"""Leagues of bots: running, rating and reporting them. Only the `cardhall` command is public."""
