"""`cardhall similar`: comparing a run's bots, and showing what is found."""

from contextlib import closing
from pathlib import Path

from cardhall_tournament.config.league import Broken
from cardhall_tournament.likeness.comparing import Likeness, play_and_compare
from cardhall_tournament.likeness.gauntlet import FOLDER, can_take_part
from cardhall_tournament.pools.local import LocalPool
from cardhall_tournament.process.program import House
from cardhall_tournament.report import files
from cardhall_tournament.report.games.listing import listing
from cardhall_tournament.report.pages.templates import drawn, styled_page
from cardhall_tournament.report.replay.viewer import viewer, with_frames
from cardhall_tournament.report.results import Results
from cardhall_tournament.report.terminal import aligned
from cardhall_tournament.report.text import clip
from cardhall_tournament.runner.admission import conditions_of
from cardhall_tournament.runner.preparing import prepare
from cardhall_tournament.runner.settings import Settings
from cardhall_tournament.store.folder import locked, reading
from cardhall_tournament.text import say
from cardhall_tournament.versions.field import Field
from cardhall_tournament.writing import write_all

CAUTION = (
    "This is evidence to follow up, and never a verdict: "
    "two people who follow the same lecture can write bots that play alike."
)
_PAGE = "similar.html"
_CLOSEST_SHOWN = 5


def find_similar(folder: Path, jobs: int) -> Likeness:
    """Also writes its page, and the standings again with their column plays_like."""
    with reading(folder) as store, locked(folder), closing(LocalPool(jobs)) as pool:
        results, settings = Results(store, folder), Settings(folder)
        league, stop = results.league, settings.stop
        conditions, field = conditions_of(league, settings), Field(league, folder, stop, store.outputs)
        if conditions.sandbox:
            pool.check_sandbox(conditions.sandbox, stop)
        bots = []
        for bot in prepare([*map(field.identify, league.bots)], conditions, pool, stop, say=say):
            if isinstance(bot, Broken):
                say(f"{bot.name} is left out: {bot.cause}")
            elif can_take_part(bot):
                bots.append((version := field.contents[bot.name].sha256, bot))
                if version != results.versions[bot.name]:
                    say(f"warning: {bot.name} has changed since the run, and is compared as it is now")
            elif not isinstance(bot.program, House):
                say(f"{bot.name} is left out, as is any remote bot or language model")
        say("playing each bot on the same cards")
        likeness = play_and_compare(league, bots, folder, conditions, pool, stop)
        likeness.save(folder)
        body = drawn("report.html", title="Which bots play alike", about="", report=likeness_part(likeness))
        write_all(folder / FOLDER, {_PAGE: styled_page("Which bots play alike · Cardhall", body)})
        files.write_figures(results)
    say(f"the shared decisions are in {folder / FOLDER / _PAGE}")
    return likeness


def likeness_part(likeness: Likeness) -> str:
    games = [with_frames(listing(each.record), each.record) for each in likeness.examples]
    closest = likeness.pairs[: len(likeness.flagged) + _CLOSEST_SHOWN]
    return drawn("similar.html", likeness=likeness, pairs=closest, caution=CAUTION, viewer=viewer(games))


def likeness_text(likeness: Likeness) -> str:
    rows = [["bot", "plays like", "agreement", "decisions", ""]]
    for pair in likeness.pairs[: len(likeness.flagged) + _CLOSEST_SHOWN]:
        rows.append(
            [*map(clip, pair.bots), f"{pair.agreement:.1%}", f"{pair.decisions:,}", "flagged" * pair.flagged]
        )
    return "\n".join([*aligned(rows, {0, 1, 4}), "", CAUTION if likeness.flagged else "No pair is flagged."])
