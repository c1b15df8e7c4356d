class Refusal(Exception):
    """We cannot do what was asked. The message names the place and the cause; the command exits with 2."""
