"""Print the steps a second of one environment, under random actions that are drawn beforehand."""

import itertools
import sys
import time
from collections.abc import Callable

import gymnasium
import numpy as np

import dicearena  # noqa: F401 - which registers the environment

ID = "dicearena/DicePoker-v0"
SECONDS = 3
random = np.random.default_rng(0)


def single(name: str, choices: int) -> float:
    with gymnasium.make(name) as env:
        env.reset(seed=0)
        actions = random.integers(choices, size=1000).tolist()
        steps, began = 0, time.perf_counter()
        while time.perf_counter() - began < SECONDS:
            for action in actions:
                if env.step(action)[2]:
                    env.reset()
            steps += len(actions)
        return steps / (time.perf_counter() - began)


def vector(name: str, choices: int, count: int) -> float:
    """As for a single environment, a step that only starts the next match is timed but not counted."""
    envs = gymnasium.make_vec(name, num_envs=count, vectorization_mode=None if name == ID else "sync")
    envs.reset(seed=0)
    actions = itertools.cycle(random.integers(choices, size=(101, count)))
    steps, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        steps += count - int(np.count_nonzero(envs.step(next(actions))[2]))
    envs.close()
    return steps / seconds


if __name__ == "__main__":
    measures: dict[str, Callable[[], float]] = {
        "blackjacks": lambda: vector("Blackjack-v1", 2, 16),
        "single": lambda: single(ID, 32),
        "vector": lambda: vector(ID, 32, 4096),
    }
    print(measures[sys.argv[1]]())
