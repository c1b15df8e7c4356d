"""The networks of the experts, what they play for, and the script that fits them."""

import importlib
import json
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

import cardhall
from cardhall.engine.cards import BIT, PACK
from cardhall.engine.rummy.melds import melds_in
from cardhall_bots.house import choose
from cardhall_bots.house.experts import network
from cardhall_bots.house.experts.rummy.plays import completions
from cardhall_bots.house.experts.stakes import SCORING, Stakes, share_beaten, worth_of_leads
from tests.support import ROOT, nightly

pytestmark = pytest.mark.quick
WITH_NETWORKS = [game for game in SCORING if game != "sipa"]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bots/training")
    monkeypatch.setattr("self_play.TABLES", 4)
    return importlib.import_module("train")


def test_a_network_that_is_written_and_read_gives_the_sums_that_it_should(tmp_path):
    hidden = network.Layer(np.array([[1, -1], [2, 0.5]]), np.array([0, 1]))
    network.write([hidden, network.Layer(np.array([[3], [10]]), np.array([-4]))], tmp_path / "small.json")
    outputs = network.run(network.read(tmp_path / "small.json"), np.array([[2, 1], [-2, 0]]))
    assert outputs.tolist() == [[3 * 4 - 4], [10 * 3 - 4]]


@pytest.mark.parametrize("game", WITH_NETWORKS)
def test_training_writes_networks_of_the_stored_shapes(game, script, tmp_path):
    script.train(game, script.RECIPES[game]._replace(decisions=60, generations=2), tmp_path)

    def shapes(folder):
        paths = [*folder.glob(f"{game}.json"), *folder.glob(f"{game}-reader.json")]
        return [[layer.weights.shape for layer in network.read(path)] for path in paths]

    assert shapes(tmp_path) == shapes(network.FOLDER) != [], "the features changed: fit the network again"


@pytest.mark.parametrize("game", ["sipa", *map(nightly, WITH_NETWORKS)])
def test_training_writes_a_value_function_of_the_stored_shape(game, script, tmp_path, monkeypatch):
    rounds, sizes = script.luck.LESSONS[game]
    monkeypatch.setitem(script.luck.LESSONS, game, (min(rounds, 1000), sizes))
    for name, value in ("HOUSE_ROUNDS", 4), ("AT_ONCE", 500), ("EPOCHS", 2):
        monkeypatch.setattr(script.luck, name, value)
    script.luck.train(game, tmp_path)

    def shapes(folder):
        habits = json.loads((folder / "habits.json").read_text())[game]
        layers = [layer for path in folder.glob(f"{game}.json") for layer in network.read(path)]
        return {kind: len(each) for kind, each in habits.items()}, [layer.weights.shape for layer in layers]

    assert shapes(tmp_path) == shapes(script.luck.FOLDER)


def test_the_learner_fits_what_no_straight_line_can(script):
    inputs = np.random.default_rng(0).normal(5, 3, (256, 2)).astype(np.float32)
    wanted = np.abs(inputs[:, :1] - inputs[:, 1:])
    learner = script.Learner(inputs, (16, 1), decay=0)
    for _ in range(600):
        learner.backward(learner.forward(inputs) - wanted, rate=0.02)
    assert np.abs(network.run(script.rounded(learner.network()), inputs) - wanted).mean() < 0.1 * wanted.std()


def test_a_target_looks_to_the_result_but_not_past_a_move_that_strayed(script):
    leads = np.array([-10.0, 0, 10, 20])
    sure_of_zero = [network.Layer(np.zeros((1, 4)), np.array([-99, 0, -99, -99]))]
    banked, ending = np.array([0, 3, 0, 0]), np.array([np.nan, 8, np.nan, script.CUT])
    wanted = script.targets(sure_of_zero, script.Experience(np.zeros((4, 1)), banked, ending), leads, 0.5)
    assert wanted.sum(axis=1) == pytest.approx(1)
    assert wanted @ leads == pytest.approx([3 + 0.5 * (8 - 3), 8 - 3, 0, 0])


@pytest.mark.parametrize("game", WITH_NETWORKS)
@pytest.mark.parametrize("needs", [(1, 1), (1, 10**6), (10**6, 1), (10**6, 10**6), (-5, -5, 20), (30, 90, 2)])
@pytest.mark.parametrize("rounds_left", [0, 199])
def test_more_points_are_worth_more_at_any_score(game, needs, rounds_left):
    assert (np.diff(worth_of_leads(Stakes(game, needs, rounds_left, 1), 0)) > 0).all()


def test_points_past_the_target_add_nothing_to_the_chance_of_winning():
    short, enough, more = share_beaten(Stakes("gin-rummy", (10, 10), 199, 1), np.array([5, 10, 60]))
    assert 0.5 < short < 0.7 and enough > 0.95 and more - enough < 0.05


@pytest.mark.parametrize("game", WITH_NETWORKS)
def test_the_score_changes_some_moves(game):
    state, changed = cardhall.start(game, seed="score", options={"target": 1000}), 0
    gap = round(SCORING[game].spread)
    while state.round <= 4:
        seat = state.acting_seats[0]
        moves = []
        for scores in (0, 0, 0), (999, 999 - gap, 999 - gap), (999 - gap, 999, 999):
            at = replace(state, scores=scores[: len(state.scores)])
            moves.append(choose("expert", cardhall.observe(at, seat), 0))
        changed += len(set(moves)) > 1
        state = cardhall.apply(state, seat, moves[0])
    assert changed


@pytest.mark.parametrize("ace_high", [False, True])
def test_completions_agree_with_the_engine(ace_high):
    rng = Random(2)
    for size in range(30):
        hand = sum(BIT[card] for card in rng.sample(PACK, size))
        melded = [bit for bit in BIT.values() if any(meld & bit for meld in melds_in(hand | bit, ace_high))]
        assert completions(hand, ace_high) == sum(melded)
