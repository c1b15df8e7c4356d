import copy
import pickle
import subprocess
import sys
import warnings
from random import Random

import numpy as np
import pytest

import cardhall
from cardhall_bots import env, house_bot, policy_bot
from tests.learning.tables import at_every_table, brief
from tests.plugins.installing import HEARTS
from tests.support import ENV, need_module

pytestmark = pytest.mark.quick
need_module("pettingzoo")


def lowest(array, mask):
    return mask.argmax()


def play(table, seed=1):
    """Plays a game out. Gives each agent's total reward, and all that the agents saw on the way."""
    table.reset(seed=seed)
    totals, seen = dict.fromkeys(table.agents, 0), []
    for agent in table.agent_iter():
        observation, reward, over, _, info = table.last()
        totals[agent] += reward
        seen.append((agent, observation["observation"].tobytes(), info))
        table.step(None if over else lowest(None, observation["action_mask"]))
    return totals, seen


@at_every_table
@pytest.mark.parametrize("opponent", [None, "random"])
def test_it_passes_pettingzoos_own_tests(game, players, options, opponent):
    checks = need_module("pettingzoo.test")
    options = options | {"max_rounds": 2} | ({"max_turns": 4} if "rummy" in game else {})
    options["max_rounds"] -= game == "syncd"

    def make():
        return env(game, players, options, opponent=opponent, reward="points")

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # The last view of a game has no move. Older releases also frown on a mask beside the array.
        for harmless in (
            "Action mask .* all zeros",
            "Observation is not a NumPy",
            "Observation space for each",
        ):
            warnings.filterwarnings("ignore", harmless)
        checks.api_test(make(), num_cycles=100)
        checks.seed_test(make, num_cycles=5)


def test_a_seed_fixes_the_games_that_follow_it_and_no_seed_gives_new_ones():
    def hands(seed):
        table = env("gin-rummy")
        table.reset(seed=seed)
        first = table.last()[0]["observation"].tobytes()
        table.reset()
        return first, table.last()[0]["observation"].tobytes()

    assert hands(1) == hands(np.int64(1))
    assert len({*hands(1), *hands(2), *hands(None), *hands(None)}) == 8


@pytest.mark.parametrize(("game", "players"), [("sipa", 2), ("syncd", 4)])
def test_the_rewards_add_up_to_the_places_or_the_lead_in_points(game, players):
    by_places, seen = play(env(game, players, {"target": 5}))
    by_points, _ = play(env(game, players, {"target": 5}, reward="points"))
    scores = seen[-1][2]["scores"]
    assert seen[-1][2]["round"] > 1 and max(scores) >= 5
    for seat, own in enumerate(scores):
        others = np.delete(scores, seat)
        assert by_places[f"player_{seat}"] == pytest.approx(np.sign(own - others).mean())
        assert by_points[f"player_{seat}"] == pytest.approx(own - others.mean())


def test_against_an_opponent_the_agent_gets_every_seat_and_the_reward_of_its_own():
    asked = set()

    def opponent(observation, rng):
        asked.add(observation.view.seat)
        return house_bot("simple")(observation, rng)

    seats = set()
    for seed in range(8):
        asked.clear()
        totals, seen = play(env("syncd", 3, {"max_rounds": 1}, opponent=opponent, reward="points"), seed)
        seat, scores = seen[-1][2]["seat"], seen[-1][2]["scores"]
        assert asked == {0, 1, 2} - {seat}
        assert totals == {"player_0": scores[seat] - np.delete(scores, seat).mean()}
        seats.add(seat)
    assert seats == {0, 1, 2}


def test_a_game_that_the_opponent_would_end_alone_is_dealt_again():
    table = env("rummy", 4, {"max_rounds": 1, "max_turns": 1}, opponent="house:simple")
    for seed in range(5):
        table.reset(seed=seed)
        assert table.last()[0]["action_mask"].any()


@pytest.mark.parametrize("action", [-1, 108, 10**30, None, 1.0, "draw", np.array([1, 2])], ids=repr)
def test_what_is_no_action_is_refused(action):
    table = env("gin-rummy")
    table.reset(seed=0)
    with pytest.raises(cardhall.UnreadableMove, match="0 to 107"):
        table.step(action)


def test_an_illegal_action_names_its_rule_and_changes_nothing():
    table = env("gin-rummy")
    table.reset(seed=0)
    before = table.agent_selection, table.last()[0]["observation"].tolist()
    with pytest.raises(cardhall.IllegalMove) as refused:
        table.step(table.actions.index("draw"))
    assert refused.value.rule == "take-or-pass"
    assert (table.agent_selection, table.last()[0]["observation"].tolist()) == before
    table.step(table.actions.index("pass"))
    assert table.agent_selection == "player_1"


def test_a_step_needs_a_game():
    table = env("sipa", options={"max_rounds": 1})
    with pytest.raises(RuntimeError, match="reset"):
        table.step(0)
    with pytest.raises(RuntimeError, match="reset"):
        table.last()
    play(table)
    with pytest.raises(RuntimeError, match="reset"):
        table.step(None)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"game": "sippa"}, "sipa"),
        ({"players": 3}, "2 players"),
        ({"options": {"ace": True}}, "aces"),
        ({"opponent": "simpel"}, "simple"),
        ({"opponent": 3}, "opponent"),
        ({"reward": "point"}, "points"),
        ({"render_mode": "rgb_array"}, "ansi"),
    ],
)
def test_a_bad_argument_is_refused_at_once(arguments, named):
    with pytest.raises((ValueError, TypeError), match=named):
        env(**{"game": "sipa", **arguments})


def test_a_plug_in_and_a_missing_extra_are_refused_and_a_policys_bot_needs_no_extra(tmp_path):
    code = """
import sys, cardhall, cardhall_bots
assert not {"numpy", "pettingzoo", "gymnasium"} & sys.modules.keys()
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
bot = cardhall_bots.policy_bot(lambda _, mask: mask.argmax(), "syncd")
print(bot(cardhall.observe(cardhall.start("syncd"), 0), None))
try: cardhall_bots.env("sipa")
except ImportError as error: print(error)
del sys.modules["pettingzoo"], sys.modules["gymnasium"]
try: cardhall_bots.env("hearts")
except cardhall.GameError as error: print(error)
"""
    (info := tmp_path / "hearts-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: hearts\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[cardhall.games]\nhearts = cardhall_hearts.game:GAME\n")
    variables = ENV | {"PYTHONPATH": f"{tmp_path}:{HEARTS}"}
    done = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    move, no_extra, plug_in = done.stdout.splitlines()
    assert move == "bid 0" and "cardhall[train]" in no_extra and "hearts is a plug-in" in plug_in


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_plays_the_same_games(copied):
    table = env("rummy", 3, brief({}, "rummy"), opponent="simple")
    table.reset(seed=3)
    assert play(copied(table), None) == play(table, None)


def test_changing_an_observation_changes_no_later_one():
    table = env("gin-rummy")
    table.reset(seed=0)
    expected = {name: array.tolist() for name, array in table.last()[0].items()}
    for array in table.last()[0].values():
        array[:] = 1
    assert {name: array.tolist() for name, array in table.last()[0].items()} == expected


def test_a_policys_bot_refuses_a_game_that_it_was_not_made_for_and_a_masked_action():
    def move(policy, game, players=None, **options):
        state = cardhall.start(game, players=players, options=options)
        return policy_bot(policy, "rummy")(cardhall.observe(state, 0), Random(0))

    assert move(lowest, "rummy", target=7, must_discard=True) == "draw"
    with pytest.raises(ValueError, match="sipa"):
        move(lowest, "sipa")
    with pytest.raises(ValueError, match="3"):
        move(lowest, "rummy", 3)
    with pytest.raises(ValueError, match="ace_high"):
        move(lowest, "rummy", ace_high=True)
    with pytest.raises(ValueError, match="discard AC"):
        move(lambda *_: 0, "rummy")
