"""The commands and their flags, from the help."""

from typing import Any

import typer.main

from cardhall_tournament.cli import build_app, overview, words
from cardhall_tournament.config import entrants
from reference.markdown import Page, prose, span, table
from reference.sources import doc


def page() -> Page:
    commands = typer.main.get_group(build_app()).commands
    yield "# Commands"
    yield "This page has every command and flag, in the words of `cardhall COMMAND --help`."
    yield table(
        ("Job", "Command", "What it does"),
        (
            ("" if number else job, f"[`{name}`](#cardhall-{name})", commands[name].short_help or "")
            for job, names in overview.JOBS.items()
            for number, name in enumerate(names)
        ),
    )
    yield from ("## Arguments", prose(doc(entrants.from_words), "Form"), prose(doc(words.host_and_port)))
    yield from ("## Exit codes", table(("Code", "Meaning"), overview.EXIT_CODES.items()))
    yield "## Environment variables"
    yield table(("Variable", "Meaning"), ((f"`{name}`", text) for name, text in overview.VARIABLES.items()))
    yield "See also [`serve`](#cardhall-serve) and [`LanguageModel`](python.md#class-languagemodel)."
    for job, names in overview.JOBS.items():
        yield f"## {job}"
        for name in names:
            yield from _command(f"cardhall {name}", commands[name])


def _command(name: str, command: Any) -> Page:
    yield f"### {name}"
    if hasattr(command, "commands"):
        yield prose(command.help)
        for short, inner in command.commands.items():
            yield from _command(f"{name} {short}", inner)
        return
    needed = [_spelling(each) for each in command.params if each.required or not _is_flag(each)]
    yield f"`{' '.join([name, *needed])}`".replace("|", " or ")
    yield prose(command.help)
    yield table(("Argument or flag", "Meaning"), map(_row, command.params))


def _is_flag(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "option")


def _spelling(parameter: Any) -> str:
    flags = ", ".join(parameter.opts + parameter.secondary_opts) if _is_flag(parameter) else ""
    return f"{flags} {parameter.metavar or ''}".strip()


def _row(parameter: Any) -> tuple[str, str]:
    """Its other facts follow its help, since more columns would be too narrow for their names."""
    default = parameter.default
    facts = {
        "default": "" if default in (None, "") or default is False else f"`{default}`",
        "range": span(parameter.min, parameter.max),
        "variable": parameter.envvar,
    }
    more = "".join(f" The {name} is {fact}." for name, fact in facts.items() if fact)
    return f"`{_spelling(parameter)}`", parameter.help + more
