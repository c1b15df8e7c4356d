"""Where bots are built, checked and played. It may import `check_bot`, `versions` and below."""
