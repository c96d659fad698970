"""Many views as numpy arrays, and the observation: one view as a row of numbers."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._packed import Tables
from ._view import HANDS, View

Ints = NDArray[np.int64]
Observations = NDArray[np.int32]
_Array = TypeVar("_Array")

# The columns of an observation. It has a block for the player's own seat, the columns about
# the whole table, and a block for each rival.
_DICE = slice(0, 5)
_HAND = 5
_ROLLS_USED = 6
_SCORE = 7
_SEAT = 8
_BLOCK = 9
_ROLLS_LEFT = 9
_ROUND = 10
_TO_BEAT = slice(11, 16)
_AHEAD = 16
_RIVALS = 17

_NO_DICE = [0] * 5
_HAND_NAMES = np.array([*HANDS, ""])  # so that -1 is ""
_BITS = np.arange(5, dtype=np.uint8)


def observation_bounds(players: int, top_score: int) -> tuple[Observations, Observations]:
    """Give the least and the most of each column."""
    low = [*_NO_DICE, -1, 0, 0, 0]
    high = [*[6] * 5, len(HANDS) - 1, 3, top_score, max(players - 1, 1)]
    return (
        np.array([*low, 0, 1, *_NO_DICE, 0, *low * (players - 1)], np.int32),
        np.array([*high, 2, 65535, *[6] * 5, 1, *high * (players - 1)], np.int32),
    )


def observation_of(view: View) -> list[int]:
    """Give one view's observation. For a single view this is faster than an `Unpacker`."""
    row = [*view.dice, HANDS.index(view.hand) if view.rolls_used else -1, view.rolls_used, view.score, view.seat]
    row += view.rolls_left, view.round, *(view.to_beat or _NO_DICE), view.ahead
    for r in view.rivals:
        row += *(r.dice or _NO_DICE), HANDS.index(r.hand) if r.hand else -1, r.rolls_used, r.score, r.seat
    return row


def holds_of(actions: ArrayLike) -> NDArray[np.bool_]:
    """Turn n actions, 0 to 31, into the (n, 5) booleans that a function of `serve_batch` returns."""
    holds: NDArray[np.bool_] = np.asarray(actions)[..., None] >> _BITS & 1 == 1
    return holds


def actions_of(holds: ArrayLike) -> NDArray[np.uint8]:
    """Turn (n, 5) booleans into n actions, in which bit i holds die i."""
    die = np.moveaxis(np.asarray(holds, np.bool_).view(np.uint8), -1, 0)
    if len(die) != 5:
        raise ValueError(f"holds have the shape (n, 5), not {np.shape(holds)}")
    actions: NDArray[np.uint8] = die[0] + die[1] * 2 + die[2] * 4 + die[3] * 8 + die[4] * 16
    return actions


class _Field(Generic[_Array]):
    """Some columns, copied on first use, so that a bot may change them and sums do not overflow."""

    def __init__(self, columns: int | slice, dtype: type = np.int64) -> None:
        self.columns = columns
        self.dtype = dtype

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, seats: Seats | None, owner: type) -> _Array:
        if seats is None:  # it is read from the class, as help() does
            return self  # type: ignore[return-value]
        # Each die is contiguous, so numpy's inner loops run over the views and not over five dice.
        array: Any = seats._columns[self.columns].astype(self.dtype, order="C").T
        setattr(seats, self.name, array)
        return array  # type: ignore[no-any-return]


class Seats:
    """One seat of each of n views: the fields of a `Rival`, as arrays."""

    dice = _Field[Ints](_DICE)
    """(n, 5), ascending; zeros for a seat that has not played this round."""
    rolls_used = _Field[Ints](_ROLLS_USED)
    score = _Field[Ints](_SCORE)
    seat = _Field[Ints](_SEAT)
    hand_index = _Field[Ints](_HAND)
    """The hand's place in `HANDS`, or -1."""

    def __init__(self, columns: Observations) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return int(self._columns.shape[1])

    @cached_property
    def hand(self) -> NDArray[np.str_]:
        """Names from `HANDS`, or ""."""
        names: NDArray[np.str_] = _HAND_NAMES.take(self._columns[_HAND])
        return names


class Views(Seats):
    """The fields of a `View`, each as an array with a row for each of n views."""

    rolls_left = _Field[Ints](_ROLLS_LEFT)
    round = _Field[Ints](_ROUND)
    to_beat = _Field[Ints](_TO_BEAT)
    """(n, 5); zeros where there is no hand to beat."""
    ahead = _Field[NDArray[np.bool_]](_AHEAD, np.bool_)

    def __init__(self, columns: Observations, seeds: ArrayLike | None, rules: str) -> None:
        super().__init__(columns)
        self._seeds = seeds
        self.rules = rules

    @staticmethod
    def of(views: Sequence[View]) -> Views:
        """Gather some views of one table, as a test does."""
        columns = np.array([observation_of(view) for view in views], np.int32).T
        return Views(columns, [view.seed for view in views], views[0].rules)

    @staticmethod
    def from_observations(observations: ArrayLike, rules: str = "standard") -> Views:
        """Read one observation of the environment, or n of them.

        An observation has neither the name of the rules nor a seed. Give the rules if the policy
        reads them. The seeds are drawn from a hash of the observations.
        """
        rows = np.array(observations, np.int32, order="F", ndmin=2)
        if rows.ndim != 2 or rows.shape[1] < _RIVALS or (rows.shape[1] - _RIVALS) % _BLOCK:
            raise ValueError(f"observations at a table of two have the shape (n, {_RIVALS + _BLOCK}), not {rows.shape}")
        return Views(rows.T, None, rules)

    @cached_property
    def observations(self) -> Observations:
        """The views as the environment shows them, for a policy that was trained there."""
        return self._columns.T.copy()

    @cached_property
    def rivals(self) -> list[Seats]:
        """The other seats, in order."""
        return [Seats(self._columns[at : at + _BLOCK]) for at in range(_RIVALS, len(self._columns), _BLOCK)]

    @cached_property
    def seed(self) -> Ints:
        """Numbers below 2**53, for the bot's own random choices."""
        if self._seeds is None:
            return np.random.default_rng(zlib.crc32(self._columns.tobytes())).integers(1 << 53, size=len(self))
        return np.array(self._seeds, np.int64)


class Unpacker:
    """Reads packed views into arrays."""

    def __init__(self, tables: Tables) -> None:
        self._rules = tables.rules
        self._players = tables.players
        # Looking up is the slowest step, so all that a state says of a hand is in one number: its first
        # six bytes are the first columns of a block, and its last two are the strength.
        rows = zip(tables.dice, tables.hand, tables.strength)
        self._hands = np.frombuffer(b"".join(struct.pack("<6bH", *dice, *rest) for dice, *rest in rows), "<u8")

    def unpack(self, data: bytes, size: int) -> Views:
        """Read packed views of some size."""
        columns = self.columns(data, size)
        return Views(columns, np.ndarray(columns.shape[1], "<u8", data, strides=size), self._rules)

    def columns(self, data: bytes, size: int) -> Observations:
        """Give the views' observations, transposed."""
        words = np.frombuffer(data, "<u2").reshape(-1, size // 2)[:, 4 : 6 + 2 * self._players].T.copy()
        count = words.shape[1]
        seat = words[1] & 0xFF
        seats = words[2:].reshape(self._players, 2, -1)
        columns = np.empty((_RIVALS + _BLOCK * (self._players - 1), count), np.int32)
        columns[_ROUND] = words[0]
        columns[_ROLLS_LEFT] = words[1] >> 8

        # Choices are made by arithmetic, since np.where is slow when they follow no pattern.
        own = seats[0]
        best = np.zeros(count, "<u8")
        for i in range(self._players - 1):
            later = (seat <= i).astype(np.uint16)
            rival = seats[i] + (seats[i + 1] - seats[i]) * later
            own = own + (seats[i + 1] - own) * (1 - later)
            hands = self._fill(columns[_RIVALS + i * _BLOCK :], later + i, rival)
            best += (hands - best) * (hands >> 48 > best >> 48)
        hands = self._fill(columns, seat, own)
        columns[_TO_BEAT] = _bytes_of(best)[_DICE]
        columns[_AHEAD] = (best > 0) & (hands >> 48 > best >> 48)
        return columns

    def _fill(self, block: Observations, seat: ArrayLike, score_and_state: NDArray[np.uint16]) -> NDArray[np.uint64]:
        """Write one seat's block, and give its hands."""
        score, state = score_and_state
        hands: NDArray[np.uint64] = self._hands[state.astype(np.intp)]
        block[:_ROLLS_USED] = _bytes_of(hands)[:_ROLLS_USED]
        block[_ROLLS_USED] = state >> 8
        block[_SCORE] = score
        block[_SEAT] = seat
        return hands


def _bytes_of(numbers: NDArray[np.uint64]) -> NDArray[np.int8]:
    return numbers.view(np.int8).reshape(-1, 8).T
