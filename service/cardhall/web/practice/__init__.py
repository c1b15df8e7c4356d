"""The page where people play, against house bots or each other. It imports `web` and `engine`.

`seats/` talks to the server and stores games, `play/` is the game on the screen, and `screens/` is all
that stands around it. The scripts become one module, in the order of SCRIPTS.
"""

from functools import cache

from cardhall.web.document import document, read
from cardhall.web.practice.rules import full_rules, plugin_rules

SCRIPTS = {
    "seats": ("storage", "calls", "browser", "table"),
    "play": ("game", "hand", "dragging", "controls", "advice", "hints", "keyboard", "taps", "motion", "draw"),
    "screens": ("dialogs", "rules", "sheet", "company", "lobby", "main"),
}


@cache
def page(tables: bool = False) -> str:
    """One page that needs nothing but the server's own calls. `tables` says that TableService is on."""
    scripts = [f"{folder}/{name}.js" for folder, names in SCRIPTS.items() for name in names]
    return document(
        "Cardhall",
        read(__name__, "practice.html", "primers.html") + full_rules() + plugin_rules(),
        style=read(__name__, "styles/frame.css", "styles/lobby.css", "styles/play.css"),
        script=f"const HAS_TABLES = {str(tables).lower()};\n" + read(__name__, *scripts),
        connect="'self'",
    )
