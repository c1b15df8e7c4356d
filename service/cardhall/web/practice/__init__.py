"""The page where people play, against house bots or each other. It imports `web` and `engine`.

`state/` is a game as plain data, `seats/` talks to the server and stores games, `dialogs/` is what opens
over the table, `play/` is the game on the screen, and `screens/` is the page as a whole. Each imports only
those before it.
"""

import json
from functools import cache

from cardhall.web.document import document, read
from cardhall.web.practice.rules import full_rules, plugin_rules


@cache
def page(table_limits: tuple[tuple[str, int], ...] | None = None, is_play: bool = False) -> str:
    """One page that needs nothing but the server's own calls.

    If TableService is on, `table_limits` has the most that it allows of some options, by their names.
    The server of `cardhall play` also has its bots' notes and the viewer, under `play/`.
    """
    offers = {"tableLimits": None if table_limits is None else dict(table_limits), "isPlay": is_play}
    data = f'<script type="application/json" id="offers">{json.dumps(offers)}</script>'
    return document(
        "Cardhall",
        read(__name__, "practice.html", "primers.html") + full_rules() + plugin_rules() + data,
        style=read(__name__, "styles/frame.css", "styles/lobby.css", "styles/play.css"),
        script=read(__name__, "screens/bundle.js"),
        connect="'self'",
    )
