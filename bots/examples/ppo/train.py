"""Trains a SIPA agent against house:simple with MaskablePPO, and saves its network for bot.py.

docs/training.md shows how to use it.
"""

import argparse
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

import cardhall_bots

TABLES = 128  # One pass of the network chooses a move at each of them.
MOVES_PER_UPDATE = 64  # At each table.


class Rounds(gymnasium.Env[Any, Any]):
    """One seat of Cardhall's environment as a Gymnasium environment, in which each round is an episode.

    The game goes on from one episode to the next, so the agent meets every score that it will meet in play.
    """

    def __init__(self) -> None:
        self.game = cardhall_bots.env("sipa", opponent="simple", reward="points")
        (agent,) = self.game.possible_agents
        self.observation_space = self.game.observation_space(agent)["observation"]
        self.action_space = self.game.action_space(agent)
        self.game_over = True

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if self.game_over or seed is not None:
            self.game.reset(seed=seed)
            self.seen, _, self.game_over, _, self.info = self.game.last()
        return self.seen["observation"], {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        this_round = self.info["round"]
        self.game.step(action)
        self.seen, points, self.game_over, _, self.info = self.game.last()
        round_over = self.game_over or self.info["round"] != this_round
        return self.seen["observation"], points, round_over, False, {}

    def action_masks(self) -> Any:
        """MaskablePPO looks for a method of this name."""
        return self.seen["action_mask"]


def train(steps: int, seed: int) -> MaskablePPO:
    model = MaskablePPO(
        "MlpPolicy",
        VecMonitor(DummyVecEnv([Rounds] * TABLES)),
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        learning_rate=LinearSchedule(3e-3, 0, 1),
        n_steps=MOVES_PER_UPDATE,
        batch_size=1024,
        n_epochs=3,
        gamma=1,
        gae_lambda=0.8,
        ent_coef=0.02,
        stats_window_size=10_000,
        seed=seed,
        device="cpu",
        verbose=1,
    )
    return model.learn(steps, log_interval=10)


def save(model: MaskablePPO, path: Path) -> None:
    """Only the layers that choose an action, as plain arrays, so that the bot needs no PyTorch."""
    policy = torch.nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net)
    np.savez(path, *[weights.detach().numpy() for weights in policy.parameters()])
    print(f"The network is saved as {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000, help="how many moves to learn from")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    torch.set_num_threads(1)  # More threads do little for so small a network.
    save(train(flags.steps, flags.seed), Path(__file__).with_name("network.npz"))
