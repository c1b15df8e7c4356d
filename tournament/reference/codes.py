"""The errors, the faults, the checks, and the codes of explanations and hints."""

from cardhall.engine import errors as engine_errors
from cardhall.serialization import wire
from cardhall.server import errors as server_errors
from cardhall.tables import errors as table_errors
from cardhall_tournament.check_bot import findings
from cardhall_tournament.config import record_file
from reference.descriptors import messages
from reference.markdown import Page, prose, table
from reference.sources import constants, doc, source, words

# The fields whose comments list their codes, each with its heading.
LISTS = {
    ("Fault", "kind"): "## Faults",
    ("SuggestMoveResponse", "why"): "## Hints",
    ("TrickExplanation", "code"): "### Tricks",
    ("Play", "code"): "### Plays",
    ("RoundExplanation", "ending"): "### Round endings",
    ("RoundExplanation", "seats"): "### Round terms",
    ("RoundExplanation", "next"): "### After a round",
    ("GameExplanation", "ending"): "### Game endings",
    ("GameExplanation", "seats"): "### Game terms",
}


def page() -> Page:
    yield "# Codes"
    yield "This page has the fixed codes that a program can act on. Each game's page has its own rule codes."
    yield from ("## Errors", prose(doc(server_errors.describe)), _errors())
    yield from ("## Checks", prose(doc(findings.Finding)), _checks())
    for (message, field), heading in LISTS.items():
        if heading == "### Tricks":
            yield from ("## Explanations", prose(messages()["Reason"].comment))
        yield from (heading, prose(messages()[message].members[field].comment, "Code"))


def _errors() -> str:
    rows: dict[str, tuple[str, str, str]] = {}
    for module in engine_errors, wire, server_errors, table_errors, record_file:
        for error in vars(module).values():
            # Of two classes with one reason, the first has the words.
            if error in engine_errors.GameError.__subclasses__() and error.reason not in rows:
                status = "" if module is record_file else f"`{server_errors.status_of(error.reason)}`"
                rows[error.reason] = f"`{error.reason}`", status, doc(error)
    return table(("Reason", "Status", "Meaning"), rows.values())


def _checks() -> str:
    checks = constants(source(findings))
    return table(
        ("Check", "What must hold"),
        ((getattr(findings, each.name).format("GAME"), words(each)) for each in checks),
    )
