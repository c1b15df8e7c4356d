"""Which bots play alike. It may import `runner` and below."""
