"""The final's report, and its games. They need no key, since they are public once the final is over."""

from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from cardhall_tournament.contest.disk import FINAL
from cardhall_tournament.contest.final import find_game
from cardhall_tournament.contest.web.games import watch
from cardhall_tournament.contest.web.visits import Visit, json_response
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.games.browsing import answer
from cardhall_tournament.report.pages.report_page import report_part
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading


def _stamp(visit: Visit) -> tuple[Path, int]:
    """The final's folder, and a time that changes when it is counted again, as after a disqualification."""
    if not visit.final_is_over:
        raise HTTPException(404, "The final's report will be here once the final is over.")
    folder = visit.site.folder / FINAL
    return folder, (folder / "standings.json").stat().st_mtime_ns


@lru_cache(1)
def _drawn(folder: Path, written: int) -> tuple[str, str]:
    """Once for all visitors, since rating a large final takes seconds."""
    with reading(folder) as store:
        facts = Facts(Results(store, folder), public=True)
        return facts.overview, report_part(facts, source="api/final/")


@lru_cache(32)
def _answer(folder: Path, written: int, question: str, query: tuple[tuple[str, str], ...]) -> object:
    with reading(folder) as store:
        return answer(Facts(Results(store, folder), public=True), question, dict(query))


def report(visit: Visit) -> Response:
    overview, drawn = _drawn(*_stamp(visit))
    return visit.page("part.html", heading="The final", about=overview, drawn=drawn)


def browse(visit: Visit) -> Response:
    question, query = visit.request.path_params["question"], tuple(visit.request.query_params.items())
    try:
        return json_response(_answer(*_stamp(visit), question, query))
    except Refusal as refusal:
        raise HTTPException(404, str(refusal)) from None


def replay(visit: Visit) -> Response:
    found = find_game(visit.site.folder, visit.request.query_params.get("id", ""), only_finished=True)
    if not found:
        raise HTTPException(404, "No final that is over has a game with this id.")
    return watch(visit, found[0])
