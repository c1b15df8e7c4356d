"""A finished contest as a static site."""

from functools import partial
from pathlib import Path

import msgspec

from cardhall_tournament.contest.disk import FINAL, served
from cardhall_tournament.contest.leaderboard import Leaderboard
from cardhall_tournament.contest.state import State
from cardhall_tournament.contest.web.pages import render
from cardhall_tournament.errors import Refusal
from cardhall_tournament.report import files
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.pages.report_page import report_part
from cardhall_tournament.report.results import Results
from cardhall_tournament.store.folder import reading
from cardhall_tournament.writing import write_all

_GAMES = "games.jsonl"


def publish(folder: Path, site: Path) -> None:
    if any(site.glob("[!.]*")) and not (site / _GAMES).exists():
        raise Refusal(f"{site} holds other files; give --to a new or empty folder")
    with served(folder) as store:
        state = State(store)
        if not (state.final and state.final.is_over):
            raise Refusal("a contest can be published only once its final is over")
        contest = state.contest
        ladder = Leaderboard(store, contest.league)
    with reading(folder / FINAL) as final:
        facts = Facts(Results(final, folder / FINAL), public=True)
        figures, records = files.figures(facts), facts.results.records
        texts = {name: figures[name] for name in ("standings.json", "standings.csv")}
        page = partial(render, "published.html", contest.title, contest=contest)
        texts["index.html"] = page(facts=facts, is_final=True)
        texts["report.html"] = page(facts=facts, is_final=True, drawn=report_part(facts))
        texts["ladder.html"] = page(facts=ladder, is_final=False)
        site.mkdir(parents=True, exist_ok=True)
        with (site / _GAMES).open("wb") as games:
            for row in records.rows():
                games.write(msgspec.json.encode(facts.shown(records.load(row).record)) + b"\n")
    write_all(site, texts)
