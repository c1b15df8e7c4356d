"""`cardhall engine`. It also runs in the sandbox, which shows no package but those in `own_packages`."""

import sys


def engine() -> None:
    """Answer the engine's calls as JSON lines, with no server.

    It reads one call a line on standard input, such as
    `{"id":1,"call":"StartGame","request":{"game":"sipa"}}`, and answers each with one line on standard
    output. docs/reference/services.md lists the calls. It exits with 0 when its input ends or its output is
    closed.
    """
    try:
        from cardhall.server import lines
        from cardhall.server.calls import HouseBots
        from cardhall_bots import house, luck

        if sys.stdin and sys.stdin.isatty():
            print('Type a call, such as {"id":1,"call":"ListGames"}. Ctrl-D ends.', file=sys.stderr)
        lines.serve(HouseBots(house.LEVELS, house.choose, luck.in_detail))
    except KeyboardInterrupt:
        sys.exit(130)


COMMANDS = (engine,)
