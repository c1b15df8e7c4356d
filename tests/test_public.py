"""What users rely on. Lines may be added to tests/fixtures/public.txt, but none may change or go."""

import dataclasses
import inspect
import json
import re
import shutil

import pytest
import typer.main
from msgspec import Struct

import cardhall
import cardhall.plugin
import cardhall.testing
import cardhall_bots
from cardhall_tournament.cli import build_app
from tests import support
from tests.runner.support import records

pytestmark = pytest.mark.quick

FIXTURES = support.ROOT / "tests" / "fixtures"
NOT_PUBLIC = ("_", "tell_draw", "tell_end", "tell_hand", "tell_trick")
FOR_BUILT_IN_GAMES = re.compile(
    r"plugin\..*(by_options|bonuses|working|ending|is_ace_high|house_rule|max_players|(?i:meld|joker)|layoffs|IN_PILE)"
    r"|plugin\.Move.*cards|tell_all.*(result|outcome)"
)


def arguments(name, function):
    """One line for each, with all that a caller can depend on: its position or its name, and its default."""
    yield f"{name}()"
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        place = "by name" if each.kind == each.KEYWORD_ONLY else position
        yield f"{name}() {place}: {each.name}" + (
            "" if each.default is each.empty else f" = {each.default!r}"
        )


def python_names():
    for module in cardhall, cardhall.plugin, cardhall.testing, cardhall_bots:
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            if short in ("PACK", "Card", "CardSet", "Options", "Value"):
                yield name
            elif short == "Game":
                for each in dataclasses.fields(value):
                    is_needed = each.default is each.default_factory is dataclasses.MISSING
                    yield f"{name}.{each.name}" + " is needed" * is_needed
            elif not inspect.isclass(value):
                yield from arguments(name, value)
            elif issubclass(value, Struct):
                yield from (f"{name}.{field}" for field in value.__struct_fields__ if field != "table")
            elif short in ("Takes", "Option"):
                yield from (f"{name}.{each}" for each in getattr(value, "_fields", None) or value.__members__)
            else:
                yield f"{name} is a {value.__base__.__name__}"
                for method, function in vars(value).items():
                    if inspect.isfunction(function) and not method.startswith(NOT_PUBLIC):
                        yield from arguments(f"{name}.{method}", function)


def flags(group=None, prefix="cardhall"):
    for short, command in (group or typer.main.get_command(build_app())).commands.items():
        yield (name := f"{prefix} {short}")
        if hasattr(command, "commands"):
            yield from flags(command, name)
        for position, each in enumerate(command.params):
            if each.param_type_name == "argument":
                yield f"{name} {position}: {each.name}"
            else:
                yield from (f"{name} {flag}" + " VALUE" * (not each.is_flag) for flag in each.opts)


def promised():
    return sorted(line for line in [*python_names(), *flags()] if not FOR_BUILT_IN_GAMES.search(line))


def test_the_public_names_and_flags_are_as_promised():
    assert promised() == (FIXTURES / "public.txt").read_text().splitlines()


def test_a_stored_run_opens_whole_and_carries_on(tmp_path):
    """Never make this fixture again. It has a secret seed, a sitting that added deals, and faults."""
    home = shutil.copytree(FIXTURES / "run-1", tmp_path / "run-1")
    games, standings = (
        json.loads((home / name).read_text()) for name in ("games.json", "out/standings.json")
    )

    def exported():
        return records(home / "out")

    def holds(new, old):
        return all(new[key] == value for key, value in old.items())

    assert len(exported()) == len(games)
    assert all(map(holds, exported(), games))
    support.cardhall("replay", "games.json", cwd=home)
    support.cardhall("report", "out", cwd=home)
    again = json.loads((home / "out/standings.json").read_text())
    assert again["seeds"] == standings["seeds"]
    for new, old in zip(again["standings"], standings["standings"], strict=True):
        assert holds(new, {key: old[key] for key in ("name", "rank", "games", "wins", "score", "faults")})

    league = home / "league.toml"
    league.write_text(league.read_text().replace("deals = 3", "deals = 4"))
    done = support.cardhall("run", league, "--out", "out", cwd=home)
    assert "changed" not in done.stderr
    assert len(exported()) == len(games) // 3 * 4
    assert all(map(holds, exported(), games))
