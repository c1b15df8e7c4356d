"""`python -m reference` writes the pages. With --check it only compares them."""

import argparse
import sys

from reference import codes, commands, examples, files, games, metrics, python, services
from reference.sources import ROOT

FOLDER = ROOT / "docs/reference"
NOTICE = "<!-- `make stubs` writes this page from the code. Do not edit it. -->"
PAGES = {
    "commands.md": commands.page,
    "settings.md": files.settings_page,
    "outputs.md": files.outputs_page,
    "services.md": services.services_page,
    "messages.md": services.messages_page,
    "python.md": python.page,
    "environment.md": games.environment_page,
    "codes.md": codes.page,
    "metrics.md": metrics.page,
    "options.md": games.options_page,
    "protocol-examples.md": examples.page,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page is out of date")
    arguments = parser.parse_args()
    old = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md")}
    new = {name: "\n\n".join([*filter(None, page()), NOTICE]) + "\n" for name, page in PAGES.items()}
    stale = sorted(name for name in old | new if old.get(name) != new.get(name))
    if stale and arguments.check:
        sys.exit(f"out of date in docs/reference: {', '.join(stale)}; run make stubs")
    for name in stale:
        if name in new:
            (FOLDER / name).write_text(new[name], encoding="utf-8")
        else:
            (FOLDER / name).unlink()


main()
