"""`cardhall engine`. It also runs in the sandbox, which shows no package but those in `own_packages`."""

import sys


def engine() -> None:
    """Answer the engine's calls as JSON lines, on standard input and output.

    A call is like {"id":1,"call":"StartGame","request":{"game":"sipa"}}. docs/service.md lists them all.
    """
    try:
        from cardhall.server import lines
        from cardhall.server.calls import HouseBots
        from cardhall_bots import house

        if sys.stdin and sys.stdin.isatty():
            print('Type a call, such as {"id":1,"call":"ListGames"}. Ctrl-D ends.', file=sys.stderr)
        lines.serve(HouseBots(house.LEVELS, house.choose))
    except KeyboardInterrupt:
        sys.exit(130)


COMMANDS = (engine,)
