"""The files that users write, and those that Cardhall writes."""

from typing import Any

import yaml
from msgspec import NODEFAULT, inspect

from cardhall_tournament import config, contest
from cardhall_tournament.config import bot_file, league, league_file, record_file
from cardhall_tournament.contest import contest_file, disk, roster
from cardhall_tournament.match import schedule
from cardhall_tournament.report import files, standings, tuning
from cardhall_tournament.report.formats import history, junit, rounds_csv, spreadsheet
from cardhall_tournament.review import findings
from cardhall_tournament.runner import gate
from cardhall_tournament.store import folder
from reference.markdown import Page, literal, prose, span, table
from reference.sources import ROOT, doc, limits


def settings_page() -> Page:
    yield "# Settings files"
    yield "This page has every key of the files that you write."
    yield from ("## League file", *_keys(league_file.LeagueKeys))
    yield from ("### Bot entry", *_keys(league_file.BotKeys))
    yield from ("### Limits", *_keys(league.Limits))
    yield from ("### Formats", prose(doc(league, "FORMATS"), "Format"))
    yield from ("### Seeds", prose(doc(schedule.Dealing.game_seed)))
    yield from ("## bot.toml", *_keys(bot_file.BotFileKeys))
    yield from ("## Contest file", *_keys(contest_file.ContestKeys))
    yield from ("## Roster", prose(doc(roster.read_roster), "Column"))
    yield from ("## Position file", prose(doc(record_file, "POSITION_FIELDS"), "Field"))
    yield from ("## Largest sizes", limits(config, contest))
    yield from ("## GitHub Action", *_action())


def outputs_page() -> Page:
    yield "# Output files"
    yield "This page has the files that Cardhall writes. A game is a [GameRecord](messages.md#gamerecord)."
    yield from ("## Run folder", prose(doc(folder), "File"))
    yield from ("## Contest folder", prose(doc(disk), "File"))
    yield from ("## standings.json", prose(doc(files.standings_json), "Field"), *_fields(standings.Standing))
    yield from ("## standings.csv", prose(doc(spreadsheet.standings_csv), "Column"))
    yield from ("## verdict.json", *_fields(gate.Verdict))
    yield from ("## Rounds CSV", prose(doc(rounds_csv, "COLUMNS"), "Column"))
    yield from ("## History CSV", prose(doc(history.history_csv), "Column"))
    yield from ("## best.json", prose(doc(tuning.write_files), "Field"))
    yield from ("## Review JSON", *_fields(findings.Review, unprinted="marks"), *_fields(findings.Mark))
    yield from ("## junit.xml", prose(doc(junit.junit_xml), "Class"))


def _keys(struct: Any) -> Page:
    described: Any = inspect.type_info(struct)
    rows = []
    for field in described.fields:
        kind = getattr(field.type, "types", [field.type])[0]  # A key that may be left out also has None.
        default = "" if field.default is NODEFAULT else literal(field.default)
        bounds = span(getattr(kind, "ge", None), getattr(kind, "le", None))
        rows.append((f"`{field.name}`", default, bounds, doc(struct, field.name)))
    yield prose(doc(struct))
    yield table(("Key", "Default", "Range", "Meaning"), rows)


def _fields(struct: Any, unprinted: str = "") -> Page:
    names = [name for name in struct.__struct_fields__ if name != unprinted]
    yield prose(doc(struct))
    yield table(("Field", "Meaning"), ((f"`{name}`", doc(struct, name)) for name in names))


def _action() -> Page:
    action = yaml.safe_load((ROOT / "deploy/action/action.yml").read_text(encoding="utf-8"))
    yield prose(action["description"])
    for key, heading in ("inputs", "Input"), ("outputs", "Output"):
        rows = [
            (f"`{name}`", literal(each.get("default")), each["description"])
            for name, each in action[key].items()
        ]
        yield table((heading, "Default", "Meaning"), rows)
