"""The pages that need no key."""

import json
import os
import re
import shutil
import time
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
from markdown_it import MarkdownIt
from starlette.responses import Response

from cardhall.engine.games import GAMES
from cardhall_bots.starters import MAIN_FILES, write_starter
from cardhall_tournament.check_bot.dependencies import RECIPES
from cardhall_tournament.contest.leaderboard import Leaderboard
from cardhall_tournament.contest.web.visits import Visit, download, json_response, not_found
from cardhall_tournament.versions.blame import is_full
from cardhall_tournament.versions.unpacking import scratch_folder

# A link to the project's docs, which packaging turns into a copy.
_MANUAL = Path(__file__).with_name("manual")


def leaderboard(visit: Visit) -> Response:
    return visit.page("leaderboard.html", ladder=visit.ladder)


def standings(visit: Visit) -> Response:
    """Gives the ladder in the form of `standings.json`. Its `seeds` has the hash of the final's seed."""
    seeds = [{"sha256": visit.state.final_seed_sha256}]
    return json_response(Leaderboard(visit.store, visit.contest.league).as_json() | {"seeds": seeds})


def health(visit: Visit) -> Response:
    """Answers 503 if the store cannot be read, or if the process that checks and plays has failed or is
    silent. Otherwise it answers 200, with a `problem` if some work is waiting for the machine.

    It is public, so it names no entrant and no path. The organiser's page has the cause.
    """
    site, state = visit.site, visit.state
    activity, final, has_room = state.activity, state.final, not is_full(site.folder)
    is_in_final = final and not final.is_over
    is_silent = has_room and activity.is_old and time.monotonic() > site.started + 30 and not is_in_final
    answer = {"status": "SERVING", "games": visit.store.ladder.count()}
    if activity.problem or activity.at < site.in_doubt_until or is_silent:
        answer |= {"status": "NOT_SERVING", "problem": "Nothing is being checked or played."}
        return json_response(answer, 503)
    if not has_room:
        answer["problem"] = "The disk is full, so play waits."
    elif activity.setbacks:
        answer["problem"] = "The machine has failed at some work, which waits to be done again."
    return json_response(answer)


def guide(visit: Visit) -> Response:
    return visit.page("guide.html", **guide_values(visit))


def guide_values(visit: Visit) -> dict[str, Any]:
    league = visit.contest.league
    libraries = [
        re.split("[@/]", os.path.basename(each) if each.startswith("/") else each)[0]
        for each in league.libraries or ()
    ]
    return {
        "game": GAMES[league.game].name,
        "starters": MAIN_FILES,
        "libraries": libraries,
        "recipes": RECIPES,
    }


def starter(visit: Visit) -> Response:
    language = visit.request.query_params.get("language", "")
    if language not in MAIN_FILES:
        raise not_found()
    with scratch_folder() as scratch:
        write_starter(language, scratch / "bot", visit.contest.league.game)
        archive = shutil.make_archive(str(scratch / "bot"), "zip", scratch, "bot")
        return download(Path(archive).read_bytes(), f"{language}-bot.zip", "application/zip")


def league_file(visit: Visit) -> Response:
    """For `check-bot --league` on an entrant's own machine. It has no seed, and no path of this one."""
    league = visit.contest.league
    top: dict[str, object] = {"game": league.game, "players": league.players}
    if league.house_bots is not False:
        top["house_bots"] = True
    if league.libraries is not None:
        top["libraries"] = [each for each in league.libraries if "/" not in each]
    sections: dict[str, Mapping[str, object]] = {
        "": top,
        "\n[options]\n": league.options,
        "\n[limits]\n": msgspec.structs.asdict(league.limits),
    }
    text = "".join(
        heading + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for heading, table in sections.items()
    )
    return download(text, "league.toml", "application/toml")


def manual(visit: Visit) -> Response:
    name = visit.request.path_params["path"]
    game = GAMES[visit.contest.league.game]
    if game.is_plugin and name == f"games/{game.id}.md":
        page = game.rules or f"# {game.name}\n\nThis game's package has no rules page."
    elif re.fullmatch(r"(\w+/)?[\w-]{1,50}\.md", name) and (_MANUAL / name).is_file():
        page = (_MANUAL / name).read_text(encoding="utf-8")
    else:
        raise not_found()
    markdown = MarkdownIt(options_update={"html": False}).enable("table").disable("image")
    tokens = markdown.parse(page)
    for heading, text in pairwise(tokens):
        if heading.type == "heading_open":
            heading.attrs["id"] = re.sub(r"[^\w\- ]", "", text.content.lower()).replace(" ", "-")
    return visit.page("part.html", drawn=markdown.renderer.render(tokens, markdown.options, {}))
