"""Installs plug-ins into a folder of their own, so that no other test meets them."""

import subprocess
import sys

from tests.support import ENV, ROOT, copy_folder

HEARTS = ROOT / "service" / "examples" / "hearts"


def pip_env(site):
    """With these variables, `pip install` puts a package in `site`, with no network, and Python finds it."""
    # PIP_NO_BUILD_ISOLATION is read the other way round: 0 turns the isolation off.
    switches = {
        "NO_DEPS": "1",
        "NO_INDEX": "1",
        "UPGRADE": "1",
        "NO_BUILD_ISOLATION": "0",
        "TARGET": str(site),
    }
    return {"PYTHONPATH": str(site)} | {f"PIP_{name}": value for name, value in switches.items()}


def with_hearts(tmp_path_factory):
    """The variables under which Hearts is installed, beside a game with no piles and some bad plug-ins."""
    home = tmp_path_factory.getbasetemp() / "plugins"
    site = home / "site"
    if not home.exists():
        copy_folder(HEARTS, home / "hearts")  # The build writes into the folder.
        words = [sys.executable, "-m", "pip", "install", "--quiet", home / "hearts"]
        subprocess.run(words, env=ENV | pip_env(site), check=True)
        (site / "others.py").write_text(OTHERS)
        (site / "crashes.py").write_text("raise SystemExit('no licence')")
        (info := site / "others-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: others\nVersion: 1\n")
        (info / "entry_points.txt").write_text(ENTRIES)
    return {"PYTHONPATH": str(site)}


OTHERS = """\
from dataclasses import replace
from cardhall.engine.games import sipa
from cardhall_hearts.game import GAME

# A built-in game needs nothing but these to be a plug-in.
first = lambda seen, _: seen.legal[0]
BARE = replace(sipa.GAME, id="bare", name="<b>Bare</b>", view_type=sipa.SipaView, simple=first)
BOTLESS = replace(GAME, id="botless", simple=None)
"""
ENTRIES = """\
[cardhall.games]
bare = others:BARE
botless = others:BOTLESS
crashes = crashes:GAME
misnamed = others:BARE
no-game = others:replace
gin_rummy = others:BARE
hearts = others:BARE
"""
