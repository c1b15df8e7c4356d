"""The unit tests of the pages' scripts, which need Node but no browser and no package."""

import subprocess
from pathlib import Path

import pytest

from tests.support import need


@pytest.mark.quick
def test_the_scripts_pure_parts():
    tests = sorted(Path(__file__).parent.glob("*.test.mjs"))
    done = subprocess.run([need("node"), "--test", *tests], capture_output=True, text=True, timeout=120)
    assert tests and done.returncode == 0, done.stdout + done.stderr
