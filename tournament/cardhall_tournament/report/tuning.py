"""What `cardhall tune` shows: its progress, best.json, and the score against each parameter."""

from pathlib import Path

import msgspec

from cardhall.engine.games import GAMES
from cardhall_tournament.config.league import League
from cardhall_tournament.ratings.gain import lead_of
from cardhall_tournament.report.files import json_text, remove_verdict
from cardhall_tournament.report.pages.charts import Chart, Point, Series, elo_axis
from cardhall_tournament.report.pages.templates import axis_between, drawn, styled_page
from cardhall_tournament.report.text import counted, gain
from cardhall_tournament.runner.gate import Verdict
from cardhall_tournament.text import elo
from cardhall_tournament.tuning.parameters import Parameter, Trial, values_text
from cardhall_tournament.tuning.search import Search
from cardhall_tournament.writing import write_all

FORMAT_VERSION = 1  # Of best.json.
BEST, PAGE, GATE = "best.json", "tuning.html", "gate"


def _trial_text(search: Search, trial: Trial) -> str:
    text = f"{values_text(trial.values)}: {elo(lead_of(trial.scores[-1]))} Elo"
    faults = f", with {counted(trial.faults, 'fault')}" * bool(trial.faults)
    return f"{text} in {counted(search.deals_of(trial), 'deal')}{faults}"


def progress_line(search: Search, trial: Trial, most_deals: int) -> str:
    number = 1 + [each is trial for each in search.trials].index(True)
    again = " plays on" * (len(trial.scores) > 1)
    return f"[{min(search.deals / most_deals, 1):4.0%}] trial {number}{again}, {_trial_text(search, trial)}"


def _warning(search: Search) -> str:
    if search.best.faults:
        return f"The bot had {counted(search.best.faults, 'fault')} in its best trial."
    if len(search.trials) > 1 and len({trial.scores[0] for trial in search.trials}) == 1:
        names = " and ".join(parameter.name for parameter in search.parameters)
        return f"Every trial scored the same. Does the bot read {names} from its environment?"
    return ""


def results_text(search: Search, verdict: Verdict | None) -> str:
    so_far = "" if verdict else " so far"
    lines = [f"The best of {counted(len(search.trials), 'trial')}{so_far}: {values_text(search.best.values)}"]
    lines += [f"On fresh deals those values gain {gain(verdict)}."] if verdict else []
    return "\n".join(["", *lines, _warning(search)]).rstrip()


def remove_files(folder: Path) -> None:
    """If the search then fails or is stopped, a script must not find the last one's answer."""
    for name in BEST, PAGE:
        (folder / name).unlink(missing_ok=True)
    remove_verdict(folder / GATE)


def write_files(folder: Path, league: League, search: Search, verdict: Verdict | None) -> None:
    """`cardhall tune` writes `best.json`, the charts in `tuning.html`, and the closing gate's run in `gate/`.

    - `format_version`: The version of the file's own format.
    - `params`: The best values that were found.
    - `finished`: It is false if the search or its gate was stopped.
    - `verdict`: The closing gate's verdict.
    - `gate`: All that gate's figures, as in `verdict.json`.
    - `trials`: Each trial's `params`, its number of `deals`, its `score` and its number of `faults`.
    """
    trials = [
        {
            "params": each.values,
            "deals": search.deals_of(each),
            "score": each.scores[-1],
            "faults": each.faults,
        }
        for each in search.trials
    ]
    best = {
        "format_version": FORMAT_VERSION,
        "params": search.best.values,
        "finished": bool(verdict and verdict.reason != "stopped"),
        "verdict": verdict and verdict.verdict,
        "gate": msgspec.to_builtins(verdict),
        "trials": trials,
    }
    title = f"{GAMES[league.game].name} tuning"
    body = drawn(
        "tuning.html",
        title=title,
        search=search,
        best=values_text(search.best.values),
        verdict=verdict,
        gate=GATE,
        warning=_warning(search),
        trials=[_trial_text(search, each) for each in sorted(search.trials, key=Trial.merit, reverse=True)],
        charts={parameter.name: _chart(search, parameter) for parameter in search.parameters},
    )
    write_all(folder, {BEST: json_text(best), PAGE: styled_page(f"{title} · Cardhall", body, scripts=None)})


def _chart(search: Search, parameter: Parameter) -> Chart:
    def point(trial: Trial) -> Point:
        lead = lead_of(trial.scores[-1])
        return Point(trial.values[parameter.name], lead, lead, lead, _trial_text(search, trial))

    series = [
        Series(counted(deals, "deal"), colour, points, is_joined=False)
        for colour, deals in zip((1, 4, 3), search.lengths)
        if (points := [point(trial) for trial in search.trials if search.deals_of(trial) == deals])
    ]
    # A few hopeless trials would flatten the rest, so they lie on the bottom edge.
    gains = sorted(each.elo for one in series for each in one.points)
    series.append(Series("the best", 5, [point(search.best)], is_joined=False))
    across = axis_between(parameter.low, parameter.high)
    labels = {tick: f"{tick:g}" for tick in across.ticks if not (parameter.is_whole and tick % 1)}
    return Chart(across, elo_axis(gains[len(gains) // 6 :]), series, labels)
