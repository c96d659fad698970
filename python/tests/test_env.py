import contextlib
import copy
import math
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
import pytest
from conftest import arena, write
from gymnasium.utils.env_checker import check_env

import dicearena
from dicearena import Views

ID = "dicearena/DicePoker-v0"
RULES = ["standard", "players=3,roll-limit,fewer-rolls", "pointy,players=8,rounds=2,aces-wild", "pointy,players=1"]
Policy = Callable[[Views], Any]


@contextlib.contextmanager
def vector(count: int, **settings: Any) -> Iterator[Any]:
    with contextlib.closing(gymnasium.make_vec(ID, num_envs=count, **settings)) as envs:
        yield envs


def largest_group(views: Views) -> Any:
    dice = views.dice
    group = (dice[:, :, None] == dice[:, None, :]).sum(2) * 7 + dice
    return group == group.max(axis=1, keepdims=True)


def first_matches(count: int, policy: Policy, **settings: Any) -> tuple[Any, Views]:
    """Give the rewards and the last view of each place's first match. Stopping sooner would favour short ones."""
    with vector(count, **settings) as envs:
        observations, _ = envs.reset(seed=1)
        totals, playing, last = np.zeros(count), np.ones(count, bool), observations.copy()
        while playing.any():
            actions = dicearena.actions_of(policy(Views.from_observations(observations)))
            observations, rewards, ended, truncated, _ = envs.step(actions)
            assert observations in envs.observation_space and not truncated.any()
            totals += rewards * playing
            last[playing] = observations[playing]
            playing &= ~ended
    return totals, Views.from_observations(last)


def assert_mean(sample: Any, exact: float) -> None:
    assert abs(sample.mean() - exact) < 4 * sample.std() / math.sqrt(len(sample))


@pytest.mark.parametrize("rules", RULES)
def test_passes_gymnasiums_check(rules: str) -> None:
    with gymnasium.make(ID, rules=rules) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize(
    ("rules", "rival"), [("standard", "reference"), ("roll-limit,wins=2", "optimal"), ("pointy,rounds=2", "reference")]
)
def test_win_rate_is_the_solvers(rules: str, rival: str) -> None:
    exact = arena("coach", "largest-group", "--rules", rules)["vs_" + rival]
    rewards, last = first_matches(40_000, largest_group, rules=rules, rival=rival)
    assert set(rewards) == {-1, 1}
    assert_mean(last.seat, 0.5)
    assert_mean(rewards[last.seat == 0] > 0, exact["first_seat"])
    assert_mean(rewards[last.seat == 1] > 0, exact["second_seat"])


@pytest.mark.parametrize("reward", ["match", "round"])
def test_solitaire_pays_points(reward: str) -> None:
    exact = arena("coach", "largest-group", "--rules", "pointy,players=1")["solitaire"]["mean_points"]
    rewards, last = first_matches(10_000, largest_group, rules="pointy,players=1", reward=reward)
    assert (rewards == last.score).all()
    assert_mean(rewards, exact)


@pytest.mark.parametrize("rules", ["standard", "players=3,roll-limit,dead-busts"])
def test_rounds_are_paid_once_each(rules: str) -> None:
    rewards, last = first_matches(2000, largest_group, rules=rules, reward="round", rival="random")
    assert (rewards == last.score - sum(rival.score for rival in last.rivals)).all()


def test_a_match_with_no_decision_is_paid() -> None:
    # Behind a rival that stands at once, the learner has a single roll.
    rewards, last = first_matches(4000, largest_group, rules="roll-limit", rival="stand")
    assert set(rewards) == {-1, 1}
    assert_mean(last.seat, 0.5)
    assert_mean(rewards[last.seat == 1], 0)


def test_one_seed_gives_one_run() -> None:
    def run(envs: Any, seed: int) -> bytes:
        seen = [envs.reset(seed=seed)[0]]
        for step in range(100):
            seen += envs.step(np.full(64, step % 32))[:3]
        return b"".join(array.tobytes() for array in seen)

    with vector(64, rival="random") as one, vector(64, rival="random") as other:
        assert run(one, 7) == run(other, 7) == run(one, 7) != run(one, 8)


@pytest.mark.parametrize("rules", RULES)
def test_single_and_vector_play_alike(rules: str) -> None:
    actions = np.random.default_rng(0)
    with gymnasium.make(ID, rules=rules, reward="round") as env, vector(3, rules=rules, reward="round") as envs:
        for seed in range(20):
            assert (env.reset(seed=seed)[0] == envs.reset(seed=seed)[0][0]).all()
            ended = False
            while not ended:
                action = actions.integers(32, size=3)
                observation, reward, ended, _, _ = env.step(action[0])
                observations, rewards, ends, _, _ = envs.step(action)
                assert (observation.tolist(), reward, ended) == (observations[0].tolist(), rewards[0], ends[0])


def test_the_step_after_the_last_starts_a_match() -> None:
    with vector(100, rules="wins=1") as envs:
        assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
        envs.reset(seed=0)
        ended = envs.step(np.full(100, 31))[2]
        observations, rewards, again, _, _ = envs.step(np.zeros(100, int))
    views = Views.from_observations(observations[ended])
    assert len(views) > 90 and not again[ended].any() and not rewards[ended].any()
    assert (views.round == 1).all() and (views.rolls_used == 1).all() and (views.score == 0).all()


def test_an_action_holds_its_dice_and_later_seats_are_unseen() -> None:
    with vector(500) as envs:
        before = Views.from_observations(envs.reset(seed=0)[0])
        after = Views.from_observations(envs.step(np.full(500, 0b11110))[0])
    for old, new in zip(before.dice.tolist(), after.dice.tolist(), strict=True):
        assert any(new[:i] + new[i + 1 :] == old[1:] for i in range(5))
    assert ((after.to_beat == 0).all(axis=1) == (after.seat == 0)).all()
    assert (after.to_beat == after.rivals[0].dice).all()


@pytest.mark.parametrize("reward", ["match", "round"])
def test_a_rivals_fault_is_in_info(reward: str) -> None:
    rival = write("sevens.py", "import sys\nfor line in sys.stdin: print([7], flush=True)")
    with gymnasium.make(ID, rival=rival, reward=reward) as env:
        seats = set()
        for seed in range(8):
            _, first_info = env.reset(seed=seed)
            _, paid, ended, _, info = env.step(31)
            fault = (first_info or info)["fault"]
            assert (paid, ended, fault["reason"]) == (1, True, "illegal") and "no 7" in fault["detail"]
            assert dicearena.View.from_line(fault["view"]).seat == fault["seat"]
            seats.add(fault["seat"])
        assert seats == {0, 1}
    with vector(50, rival=rival) as envs:
        observations, infos = envs.reset(seed=0)
        assert (infos["_fault"] == (Views.from_observations(observations).seat == 1)).all()
        assert set(infos["fault"]["reason"][infos["_fault"]]) == {"illegal"}


@pytest.mark.parametrize(
    ("settings", "error", "text"),
    [
        ({"rules": "ace-wild"}, ValueError, "did you mean"),
        ({"rival": "nobody.py"}, ValueError, "nobody.py"),
        ({"reward": "turn"}, ValueError, '"match" or "round"'),
        ({"move_time": "1s"}, ValueError, "move_time"),
        ({"max_episode_steps": 0}, ValueError, "1 or more"),
        ({"oponent": "guide"}, TypeError, "rival"),
        ({"rival": "broken.py"}, dicearena.ProgramError, "SyntaxError"),
    ],
)
def test_bad_settings_are_named(settings: dict[str, Any], error: type[Exception], text: str) -> None:
    write("broken.py", "def (")
    with pytest.raises(error, match=text):
        dicearena.DicePokerEnv(**settings)


def test_bad_steps_are_named_and_lose_nothing() -> None:
    with vector(2) as envs:
        with pytest.raises(gymnasium.error.ResetNeeded):
            envs.step([0, 0])
        envs.reset(seed=0)
        for actions in [0, 32], [-1, 0], [0], [0.5, 1], np.ones((2, 5), bool):
            with pytest.raises(ValueError, match="2 integers from 0 to 31"):
                envs.step(actions)
        assert (Views.from_observations(envs.step([0, 0])[0]).rolls_used == 2).all()


@pytest.mark.parametrize("rival", ["reference", "random"])
def test_a_deep_copy_goes_on_alike_and_apart(rival: str) -> None:
    def run(env: Any, action: Any) -> list[Any]:
        return [np.asarray(part).tolist() for _ in range(4) for part in env.step(action)[:4]]

    with gymnasium.make(ID, rival=rival) as single, vector(20_000, rival=rival) as many:
        for env, action in (single, 3), (many, np.full(20_000, 3)):
            env.reset(seed=1)
            env.step(action)
            with contextlib.closing(copy.deepcopy(env)) as other:
                ahead = run(other, action), other.reset()[0].tolist()
            assert (run(env, action), env.reset()[0].tolist()) == ahead
        with pytest.raises(TypeError, match=r"cannot be pickled.*deepcopy"):
            pickle.dumps(single.unwrapped)


def test_an_episode_is_truncated_as_gymnasium_does_it() -> None:
    settings = {"rules": "wins=1", "max_episode_steps": 2}
    with vector(200, **settings) as envs:
        envs.reset(seed=0)
        steps = np.zeros(200, int)
        over = np.zeros(200, bool)
        for step in range(12):
            observations, _, ended, truncated, _ = envs.step((np.arange(200) + step) % 3 // 2 * 31)
            assert (Views.from_observations(observations).round[over] == 1).all()
            steps = np.where(over, 0, steps + 1)
            assert (truncated == (steps == 2)).all()
            over = ended | truncated
    for env in gymnasium.make(ID, max_episode_steps=3), dicearena.DicePokerEnv(max_episode_steps=3):
        with env:
            env.reset(seed=0)
            assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_an_old_gymnasium_is_named() -> None:
    old = "import dicearena, gymnasium.vector; del gymnasium.vector.AutoresetMode; dicearena.DicePokerEnv"
    done = subprocess.run([sys.executable, "-c", old], capture_output=True, text=True)
    assert "needs Gymnasium 1.1 or later" in done.stderr
