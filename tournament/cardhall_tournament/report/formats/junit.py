"""junit.xml: a case for each bot, which fails on a fault, and one for the gate."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cardhall_tournament.check_bot.findings import Finding
from cardhall_tournament.report.facts import Facts
from cardhall_tournament.report.results import FaultExample
from cardhall_tournament.report.text import clip, fault_deed, gain_sentence, tally
from cardhall_tournament.text import printable

MOST_EXAMPLES = 3


def junit_xml(facts: Facts) -> str:
    """A run's cases have these classes. A failure's message is also in its text, where GitLab looks.

    - `cardhall.bots`: Each bot has a case with its name, which fails if the bot faulted or could not play.
    - `cardhall.gate`: A gate has the case `gate`, which fails if the verdict is no or undecided.
    """
    root = Element("testsuites", name="cardhall")
    suite = SubElement(root, "testsuite", name=facts.title)
    examples = defaultdict(list)
    for example in facts.fault_examples:
        examples[example.bot].append(_describe(example))
    for bot in facts.standings:
        case = _case(suite, "bots", bot.name)
        if kinds := facts.faults.get(bot.name):
            _fail(case, "fault", tally(kinds), "\n\n".join(examples[bot.name][:MOST_EXAMPLES]))
    for name, why in facts.left_out.items():
        _fail(_case(suite, "bots", name), "left-out", "could not play", clip(why, 2000))
    if verdict := facts.verdict:
        case = _case(suite, "gate", "gate")
        SubElement(case, "system-out").text = f"{verdict.sentence} {gain_sentence(verdict)}"
        if verdict.verdict != "yes":
            figures = f"log-likelihood ratio {verdict.llr}; no at {verdict.lower}, yes at {verdict.upper}"
            _fail(case, verdict.verdict, verdict.sentence, figures)
    return _finished(root, suite)


def checks_xml(findings: Sequence[Finding]) -> str:
    """Of `check-bot`."""
    root = Element("testsuites", name="cardhall")
    suite = SubElement(root, "testsuite", name="check-bot")
    for finding in findings:
        case = _case(suite, "checks", finding.name)
        if finding.status == "fail":
            _fail(
                case, "check", printable(finding.detail.partition("\n")[0]), finding.detail.partition("\n")[2]
            )
        elif finding.status == "skip":
            SubElement(case, "skipped")
    return _finished(root, suite)


def _finished(root: Element, suite: Element) -> str:
    totals = {"tests": str(len(suite)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    root.attrib |= totals
    suite.attrib |= totals
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, group: str, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"cardhall.{group}", name=printable(name))


def _fail(case: Element, kind: str, message: str, text: str) -> None:
    failure = Element("failure", type=kind, message=message)
    # GitLab shows only the element's text, and other systems only its message.
    failure.text = printable(f"{message}\n{text}".rstrip())
    case.insert(0, failure)


def _describe(fault: FaultExample) -> str:
    lines = [
        f"It {fault_deed(fault.kind)} in game {fault.game_id}, seat {fault.seat},"
        f" at move {fault.move_index + 1}",
        fault.detail.partition("\n")[0],
        fault.log,
        fault.command and f"To print the lines that this seat was sent: {fault.command}",
    ]
    return "\n".join(filter(None, lines))
