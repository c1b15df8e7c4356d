"""The pages that need no key."""

import hmac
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
from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall.engine.games import GAMES
from cardhall_bots.starters import MAIN_FILES, write_starter
from cardhall_tournament.contest.leaderboard import Leaderboard
from cardhall_tournament.contest.setting_up import add_entrant, link
from cardhall_tournament.contest.web.pages import part
from cardhall_tournament.contest.web.visits import Site, Visit, download, json_response, not_found
from cardhall_tournament.store.contest.entrants import key_hash
from cardhall_tournament.store.contest.store import opened
from cardhall_tournament.versions.blame import is_full
from cardhall_tournament.versions.unpacking import scratch_folder

# A link to the project's docs, which packaging turns into a copy.
_MANUAL = Path(__file__).with_name("manual")
_TRIES_A_MINUTE = 60  # At registering, from one address. A class may sit behind one.


def current_leaderboard(visit: Visit) -> Leaderboard:
    """Everybody's page asks for it every few seconds, so it is kept for a moment."""
    kept = visit.site.leaderboard
    if kept is None or time.monotonic() > kept[0]:
        began = time.monotonic()
        board = Leaderboard(visit.store, visit.contest.league)
        kept = visit.site.leaderboard = time.monotonic() + min(20 * (time.monotonic() - began), 1), board
    return kept[1]


def draw_ladder(site: Site) -> float:
    """It is drawn ahead of time, once for all visitors. Gives the processor time that this took."""
    began = time.thread_time()
    with opened(site.folder) as store:
        site.drawn_ladder = part("ladder.html", facts=Leaderboard(store, site.contest.league))
    return time.thread_time() - began


def leaderboard(visit: Visit) -> Response:
    if visit.site.drawn_ladder is None:
        draw_ladder(visit.site)
    return visit.page("leaderboard.html", ladder=visit.site.drawn_ladder)


def standings(visit: Visit) -> Response:
    seeds = [{"sha256": visit.state.final_seed_sha256}]
    return json_response(current_leaderboard(visit).as_json() | {"seeds": seeds})


def health(visit: Visit) -> Response:
    """It is public, so it names no entrant and no path. The organiser's page has the cause."""
    site, state = visit.site, visit.state
    activity, final, has_room = state.activity, state.final, not is_full(site.folder)
    is_silent = (
        has_room
        and activity.is_old
        and time.monotonic() > site.started + 30
        and not (final and not final.is_over)
    )
    answer = {"status": "SERVING", "games": visit.store.ladder.count()}
    if activity.problem or activity.at < site.in_doubt_until or is_silent:
        return json_response(
            answer | {"status": "NOT_SERVING", "problem": "Nothing is being checked or played."}, 503
        )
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
        "url": visit.site.url,
    }


def starter(visit: Visit) -> Response:
    language = visit.request.query_params.get("language", "")
    if language not in MAIN_FILES:
        raise not_found()
    with scratch_folder() as scratch:
        write_starter(language, scratch / "bot")
        archive = shutil.make_archive(str(scratch / "bot"), "zip", scratch, "bot")
        return download(Path(archive).read_bytes(), f"{language}-bot.zip", "application/zip")


def league_file(visit: Visit) -> Response:
    """For `check-bot --league` on an entrant's own machine. It has no seed, and no path of this one."""
    league = visit.contest.league
    top: dict[str, object] = {"game": league.game, "players": league.players}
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
    return visit.page("manual.html", html=markdown.renderer.render(tokens, markdown.options, {}))


def sign_in(visit: Visit) -> Response:
    """The page's script sends the key from its link. No other site can send that header."""
    key = visit.bearer
    role = "organiser" if visit.is_organisers(key) else "entrant"
    if role == "entrant" and not visit.store.entrants.with_key(key):
        raise HTTPException(
            401, "This link's key is wrong, or has been replaced. Ask the organiser for a new one."
        )
    response = json_response({"role": role})
    is_secure = visit.site.url.startswith("https://")
    response.set_cookie(visit.cookie_name(role), key, max_age=90 * 86_400, httponly=True, secure=is_secure)
    return response


def register(visit: Visit) -> Response:
    code, store = visit.contest.join_code, visit.store
    if code is None or visit.state.is_closed:
        raise HTTPException(403, "This contest is not open for registration.")
    address, now = visit.request.client.host if visit.request.client else "", time.monotonic()
    if sum(each == address and at > now - 60 for at, each in [*visit.site.registrations]) >= _TRIES_A_MINUTE:
        raise HTTPException(429, "There have been too many tries. Wait for a minute.", {"retry-after": "60"})
    visit.site.registrations.append((now, address))
    if not hmac.compare_digest(key_hash(visit.form.get("code", "").strip()), key_hash(code)):
        raise HTTPException(403, "The join code is wrong.")
    # A team would share an entrant's rank, so only the organiser can put anybody in one.
    entrant = add_entrant(store, visit.contest, visit.form.get("name", ""), "", "registered")
    return visit.page("link.html", entrant=entrant, link=link(store, "me", entrant.key), back="")
