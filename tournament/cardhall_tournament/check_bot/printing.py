"""A finding, as `check-bot` prints it."""

import shlex
import tempfile
from textwrap import indent

from cardhall_tournament.check_bot.findings import Finding
from cardhall_tournament.process.program import Program
from cardhall_tournament.text import printable


def print_finding(finding: Finding, bot: object) -> None:
    """For a bot that runs in place, a failure comes with the command that repeats it."""
    lines = [finding.detail]
    if finding.sent:
        with tempfile.NamedTemporaryFile(prefix="cardhall-check-", suffix=".jsonl", delete=False) as file:
            file.write(finding.sent)
        if isinstance(bot, Program) and not bot.is_copy:
            command = f"cd {shlex.quote(bot.dir)} && {shlex.join(bot.run)}"
            lines.append(f"To send it the same lines: ({command} < {shlex.quote(file.name)})")
        else:
            lines.append(f"The lines that it was sent are in {file.name}")
    title = f"{finding.name} ({finding.figures})" if finding.figures else finding.name
    print(f"{finding.status.replace('fail', 'FAIL'):<5} {printable(title)}", flush=True)
    if finding.detail:
        print(indent(printable("\n".join(lines)), " " * 6), flush=True)
