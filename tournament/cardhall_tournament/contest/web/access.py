"""Registering, signing in with a link, and signing out. A form leads on to a page that is safe to reload."""

import hmac
import time

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall_tournament.config.league import RosterRow
from cardhall_tournament.contest.roster import tidy
from cardhall_tournament.contest.setting_up import add_entrant, link
from cardhall_tournament.contest.web.visits import WRONG_KEY, Visit, json_response, see
from cardhall_tournament.store.contest.entrants import key_hash

_TRIES_A_MINUTE = 60  # At registering, from one address. A class may sit behind one.


def sign_in(visit: Visit) -> Response:
    """The page's script sends the key from its link. No other site can send that header."""
    role = "organiser" if visit.is_organisers(visit.bearer) else "entrant"
    if role == "entrant" and not visit.store.entrants.with_key(visit.bearer):
        # Or the next page would be that of whoever used this computer before.
        return _signed_out(visit, json_response({"problem": WRONG_KEY}, 401), "entrant")
    return _signed_in(visit, json_response({"role": role}), role, visit.bearer)


def sign_out(visit: Visit) -> Response:
    return _signed_out(visit, see("./"), "entrant", "organiser")


def _signed_in(visit: Visit, response: Response, role: str, key: str) -> Response:
    is_secure = visit.site.url.startswith("https://")
    response.set_cookie(visit.cookie_name(role), key, max_age=90 * 86_400, httponly=True, secure=is_secure)
    return response


def _signed_out(visit: Visit, response: Response, *roles: str) -> Response:
    """Another site's form comes without our cookies, and so signs nobody out."""
    for name in {*map(visit.cookie_name, roles)} & visit.request.cookies.keys():
        response.delete_cookie(name)
    return response


def register(visit: Visit) -> Response:
    code, form = visit.contest.join_code, visit.form
    if code is None or visit.state.is_closed:
        raise HTTPException(403, "This contest is not open for registration.")
    address, now = visit.request.client.host if visit.request.client else "", time.monotonic()
    if sum(each == address and at > now - 60 for at, each in [*visit.site.registrations]) >= _TRIES_A_MINUTE:
        raise HTTPException(429, "There have been too many tries. Wait for a minute.", {"retry-after": "60"})
    visit.site.registrations.append((now, address))
    if not hmac.compare_digest(key_hash(form.get("code", "").strip()), key_hash(code)):
        raise HTTPException(403, "The join code is wrong.")
    # A team would share an entrant's rank, so only the organiser can put anybody in one.
    row = RosterRow(tidy(form.get("name", "")), "", {})
    entrant = add_entrant(visit.store, visit.contest, row, "registered", form.get("form", ""))
    return _signed_in(visit, see("link"), "entrant", entrant.key)


def show_link(visit: Visit) -> Response:
    """An entrant's own, or for the organiser anybody's."""
    is_own = "entrant" not in visit.request.query_params
    entrant = visit.entrant() if is_own else visit.entrant_for_organiser()
    return visit.page("link.html", entrant=entrant, link=link(visit.store, "me", entrant.key), is_own=is_own)
