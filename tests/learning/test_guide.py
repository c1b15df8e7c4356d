"""Follows docs/training.md with the real library, but for one update and one deal."""

import re
from importlib.util import find_spec

import pytest

from tests.bots.playing import standings
from tests.support import ENV, ROOT, copy_folder, lacking, need
from tests.test_docs import BLOCK, run_block

# In the process that trains, so that PyTorch is loaded only once.
CHECK = """
import runpy, sys
from sb3_contrib import MaskablePPO

learn, models = MaskablePPO.learn, []
MaskablePPO.learn = lambda *given, **named: models.append(learn(*given, **named)) or models[0]
sys.argv = [sys.argv[1], "--steps", "1"]
script = runpy.run_path(sys.argv[0], run_name="__main__")
policy = runpy.run_path(sys.argv[0].replace("train.py", "bot.py"))["policy"]

table = script["Rounds"]()
array, _ = table.reset(seed=1)
for move in range(1, 201):
    action = policy(array, table.action_masks())
    assert action == models[0].predict(array, action_masks=table.action_masks(), deterministic=True)[0]
    array, points, is_over, _, _ = table.step(action)
    assert is_over == (points != 0) == (move % 5 == 0)
    if is_over:
        array, _ = table.reset()
"""


@pytest.mark.nightly
@pytest.mark.long
def test_the_guide_trains_a_bot_that_plays_as_its_model_does_and_enters_it_in_a_league(tmp_path):
    if not find_spec("sb3_contrib"):
        lacking("sb3-contrib is not installed; see bots/examples/ppo/requirements.txt")
    need("bwrap")
    copy_folder(ROOT / "bots/examples/ppo", tmp_path / "bots/examples/ppo")
    (tmp_path / "check.py").write_text(CHECK)
    for language, title, text in BLOCK.findall((ROOT / "docs/training.md").read_text()):
        if title:
            (tmp_path / title).write_text(re.sub(r"deals = \d+", "deals = 1", text))
        elif language == "console":
            for command in re.findall(r"^\$ (?!pip )(.*)", text, re.MULTILINE):
                shorter = re.sub(r"--deals \d+", "--deals 1", command.replace("python3", "python3 check.py"))
                done = run_block(shorter, tmp_path, ENV | {"PIP_COMPILE": "0"})
                assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    trained = standings(tmp_path / "runs/cup")["learner"]
    assert (trained["games"], trained["faults"]) == (4, {})
