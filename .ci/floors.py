"""Prints constraints.txt with each library that users install pinned to its floor in pyproject.toml.

An installer's own "lowest" mode would quietly step over a floor that cannot be installed.
"""

import re
import sys
import tomllib
from pathlib import Path

DEVELOPERS_EXTRAS = {"test", "peers", "fuzz", "lint", "docs"}
RELEASED_WITH = {"dask": "distributed", "psycopg": "psycopg-binary"}


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def floor_of(requirement: str) -> str:
    floor = re.search(r"[>=]=([\w.]+)", requirement)
    return floor[1] if floor else sys.exit(f"pyproject.toml gives no floor for {requirement}")


pyproject = tomllib.loads(Path("pyproject.toml").read_text())
requirements = pyproject["build-system"]["requires"] + pyproject["project"]["dependencies"]
for extra, libraries in pyproject["project"]["optional-dependencies"].items():
    if extra not in DEVELOPERS_EXTRAS:
        requirements += libraries
floors = {name_of(requirement): floor_of(requirement) for requirement in requirements}
floors |= {RELEASED_WITH[name]: floor for name, floor in floors.items() if name in RELEASED_WITH}

for name, floor in floors.items():
    print(f"{name}=={floor}")
for line in Path("constraints.txt").read_text().splitlines():
    if name_of(line) not in floors:
        print(line)
