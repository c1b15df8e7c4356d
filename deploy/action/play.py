"""The Action's main step. Its inputs come as CARDHALL_ variables, which the runner keeps from the bots."""

import json
import os
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

CARDHALL = str(Path(sys.executable).with_name("cardhall"))
# Never the store, which holds the seed.
KEPT = ("report.html", "summary.md", "standings.json", "standings.csv", "verdict.json", "junit.xml")
VERDICT_CODES = (0, 1, 3)
REFUSED = 2


class BadInput(Exception):
    pass


def given(name: str) -> str:
    return os.environ.get(f"CARDHALL_{name.upper()}", "")


def chosen(name: str, *choices: str) -> str:
    if given(name) not in choices:
        raise BadInput(f"the input {name} must be {' or '.join(choices)}")
    return given(name)


def is_public() -> bool:
    choice = chosen("public", "auto", "true", "false")
    return given("private_repository") != "true" if choice == "auto" else choice == "true"


def trust_the_checkout() -> None:
    """In a container it is another user's, and git would refuse to read a commit from it."""
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    os.environ[f"GIT_CONFIG_KEY_{count}"] = "safe.directory"
    os.environ[f"GIT_CONFIG_VALUE_{count}"] = os.getcwd()
    os.environ["GIT_CONFIG_COUNT"] = str(count + 1)


def command() -> list[str]:
    league, gate = given("league"), [given("game"), given("candidate"), given("baseline")]
    if any(gate) if league else not all(gate):
        raise BadInput("give the input league, or else all of game, candidate and baseline")
    if not given("out"):
        raise BadInput("the input out must name a folder")
    try:
        flags = shlex.split(given("flags"))
    except ValueError as error:
        raise BadInput(f"the input flags cannot be split into words: {str(error).lower()}") from None
    # After --, no input can pass for a flag.
    return [
        "run" if league else "gate",
        *flags,
        f"--out={given('out')}",
        "--",
        *([league] if league else gate),
    ]


def cardhall(words: list[str], quietly: bool = False) -> int:
    """Its messages quote the bots, so GitHub is told to obey no command in them.

    A job's log is as public as its report. So with `quietly` it shows only why the command could not finish.
    """
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    output = subprocess.PIPE if quietly else None
    process = subprocess.Popen([CARDHALL, *words], stdout=output, stderr=subprocess.STDOUT)
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda received, _: process.send_signal(received))
    said = process.communicate()[0]
    if said and process.returncode == REFUSED:
        sys.stdout.buffer.write(said[said.rfind(b"\ncardhall: ") + 1 :])
    print(f"\n::{token}::", flush=True)
    return process.returncode


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)


def publish(out: Path, public: bool) -> None:
    finished = json.loads((out / "standings.json").read_bytes())["finished"]
    outputs = {"finished": "true" if finished else "false"}
    if not given("league"):
        outputs["verdict"] = json.loads((out / "verdict.json").read_bytes())["verdict"]
    # The full report of an unfinished league shows deals that some bots have yet to play.
    if public or (given("league") and not finished):
        if cardhall(["report", "--public", "--", str(out)]):
            raise BadInput("the public report could not be written")
        out /= "public"
    outputs["report"] = report = tempfile.mkdtemp(prefix="cardhall-report-", dir=os.environ["RUNNER_TEMP"])
    for name in KEPT:
        if (out / name).exists():
            shutil.copy(out / name, report)
    append("GITHUB_STEP_SUMMARY", (out / "summary.md").read_text(encoding="utf-8"))
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def main() -> int:
    words = command()
    public, lenient = is_public(), chosen("undecided", "pass", "fail") == "pass"
    trust_the_checkout()
    code = cardhall(words, quietly=public and "--dry-run" not in words)
    if code not in VERDICT_CODES:
        # Whatever the folder holds may be from an earlier run.
        append("GITHUB_STEP_SUMMARY", "Cardhall could not finish. The job's log says why.\n")
        return code
    if "--dry-run" not in words:
        publish(Path(given("out")), public)
    # With no deal played, the bots may never have started.
    passes = code == 3 and lenient and json.loads(Path(given("out"), "verdict.json").read_bytes())["deals"]
    return 0 if passes else code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BadInput as error:
        print(f"::error::Cardhall: {error}")
        sys.exit(2)
