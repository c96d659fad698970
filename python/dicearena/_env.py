"""The Gymnasium environments. The dicearena program plays the matches; these only convert."""

from __future__ import annotations

import copy
import os
from collections.abc import Sequence
from typing import Any, Literal, NoReturn, TypedDict, Union

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from ._packed import Tables
from ._program import Program, ProgramError
from ._views import Observations, Unpacker, observation_bounds, observation_of

if not hasattr(gymnasium.vector, "AutoresetMode"):
    raise ImportError(
        f"the environment needs Gymnasium 1.1 or later, not {gymnasium.__version__}; "
        "run: pip install --upgrade gymnasium"
    )

_ACTIONS = 32
# The bits of a reply that say how an episode is over.
_ENDED = 1
_TRUNCATED = 2


class Settings(TypedDict, total=False):
    """The keywords of both environments. The last five are the flags of `dicearena run` that limit a rival."""

    rival: str | os.PathLike[str]
    """Any bot argument. It takes every other seat. The default is "reference"."""
    rules: str
    reward: Literal["match", "round"]
    max_episode_steps: int | None
    """An episode is truncated after so many steps."""
    move_time: float
    """In seconds."""
    start_time: float
    memory: int
    """In bytes."""
    sandbox: Literal["auto", "require", "off"]
    allow_read: Sequence[str | os.PathLike[str]]


class _Matches:
    """Some matches in one run of the program."""

    def __init__(self, count: int, render_mode: str | None, settings: Settings) -> None:
        if unknown := settings.keys() - Settings.__optional_keys__:
            known = ", ".join(Settings.__annotations__)
            raise TypeError(f"the environment has no setting {min(unknown)!r}; it has {known}")
        if render_mode is not None:
            raise TypeError("the environment got an unexpected keyword argument 'render_mode': it draws nothing")
        self._count = count
        self._settings = settings
        opening = self._start()
        self.tables = Tables(opening["tables"])
        self.view_size: int = opening["view_size"]
        low, high = observation_bounds(self.tables.players, opening["top_score"])
        self.observation_space = gymnasium.spaces.Box(low, high, dtype=np.int32)

    def _start(self) -> dict[str, Any]:
        self._program = Program()
        self.playing = False
        opening, _ = self._program.ask({"matches": self._count, **self._settings})
        if "saves" not in opening:
            self.close()
            raise ProgramError("the dicearena program is older than this package; install both from the same release")
        return opening

    def __deepcopy__(self, memo: dict[int, Any]) -> _Matches:
        """Start another run of the program, in which the same matches stand at the same point."""
        other = _Matches(self._count, None, copy.deepcopy(self._settings, memo))
        if self.playing and self._program.close.alive:
            seed, matches = self._program.ask({"save": True})
            other._program.ask(seed, matches)
            other.playing = True
        return other

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "the environment cannot be pickled, since its matches are in a running program; "
            "copy it with copy.deepcopy, or make one in each process"
        )

    def reset(self, random: np.random.Generator, options: dict[str, Any] | None) -> tuple[bytes, list[dict[str, Any]]]:
        if options:
            raise ValueError(f"reset takes no options, but was given {options!r:.200}")
        if not self._program.close.alive:
            self._start()
        note, data = self._program.ask({"seed": random.bytes(16).hex()})
        self.playing = True
        return data, note.get("faults", [])

    def step(self, actions: bytes) -> tuple[bytes, list[dict[str, Any]]]:
        """Give the views, then the rewards, then how each episode is over; and the rivals' faults."""
        if not self.playing or not self._program.close.alive:
            raise gymnasium.error.ResetNeeded("no match is being played; call reset()")
        note, data = self._program.ask(None, actions)
        return data, note.get("faults", [])

    def close(self) -> None:
        self._program.close()


class DicePokerEnv(gymnasium.Env[Observations, Union[int, np.integer[Any]]]):
    """One match against a bot, in a seat drawn at random. An action is 0 to 31: bit i holds die i."""

    def __init__(self, render_mode: None = None, **settings: Unpack[Settings]) -> None:
        self._matches = _Matches(1, render_mode, settings)
        self.observation_space = self._matches.observation_space
        self.action_space = gymnasium.spaces.Discrete(_ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        return self._shown(*self._matches.reset(self.np_random, options))

    def step(self, action: int | np.integer[Any]) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        data, faults = self._matches.step(_packed_actions(action, ()))
        observation, info = self._shown(data, faults)
        reward = float(int.from_bytes(data[-3:-1], "little", signed=True))
        over = data[-1]
        self._matches.playing = not over
        return observation, reward, bool(over & _ENDED), bool(over & _TRUNCATED), info

    def _shown(self, data: bytes, faults: list[dict[str, Any]]) -> tuple[Observations, dict[str, Any]]:
        size = self._matches.view_size
        _, view = next(self._matches.tables.unpack(data[:size], size))
        return np.array(observation_of(view), np.int32), _info(faults[0]) if faults else {}

    def close(self) -> None:
        self._matches.close()


class DicePokerVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Many matches at once, as `DicePokerEnv`. The step after a match's last starts the next, whatever its action."""

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(self, num_envs: int = 1, render_mode: None = None, **settings: Unpack[Settings]) -> None:
        self.num_envs = int(num_envs)
        self._matches = _Matches(self.num_envs, render_mode, settings)
        self._unpacker = Unpacker(self._matches.tables)
        self.single_observation_space = self._matches.observation_space
        self.single_action_space = gymnasium.spaces.Discrete(_ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        if isinstance(seed, list):
            seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
        super().reset(seed=seed)
        return self._shown(*self._matches.reset(self.np_random, options))

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        count = self.num_envs
        data, faults = self._matches.step(_packed_actions(actions, (count,)))
        observations, infos = self._shown(data, faults)
        rewards = np.frombuffer(data, "<i2", count, len(data) - 3 * count).astype(np.float64)
        over = np.frombuffer(data, np.uint8, count, len(data) - count)
        return observations, rewards, over & _ENDED != 0, over & _TRUNCATED != 0, infos

    def _shown(self, data: bytes, faults: list[dict[str, Any]]) -> tuple[Observations, dict[str, Any]]:
        infos: dict[str, Any] = {}
        for fault in reversed(faults):  # so that the first of each match stays
            infos = self._add_info(infos, _info(fault), fault["match"])
        size = self._matches.view_size
        return self._unpacker.columns(data[: size * self.num_envs], size).T, infos

    def close_extras(self, **kwargs: Any) -> None:
        self._matches.close()


def _info(fault: dict[str, Any]) -> dict[str, Any]:
    return {"fault": {name: value for name, value in fault.items() if name != "match"}}


def _packed_actions(given: ArrayLike, shape: tuple[int, ...]) -> bytes:
    actions = np.asarray(given)
    if actions.shape != shape or actions.dtype.kind not in "iu" or np.count_nonzero(actions >> 5):
        wanted = f"{shape[0]} integers" if shape else "an integer"
        raise ValueError(
            f"step takes {wanted} from 0 to 31, not {given!r:.200}; dicearena.actions_of turns holds into actions"
        )
    return actions.astype(np.uint8).tobytes()
