"""The packed form of views and answers. The Go package internal/wire documents the bytes."""

import struct
from collections.abc import Iterator
from typing import Any

from ._view import HANDS, Rival, View

HEADER = struct.Struct("<II")
"""A batch starts with the number of its views and the size of each."""

# An answer is a hold, 0 to 31, or one of the first two of these with a text.
PANIC = 0x80
ILLEGAL = 0x81
END = b"\xff"
"""It follows the last answer of a batch."""
_MAX_TEXT = 2048


def failure(mark: int, text: str) -> bytes:
    """Pack the answer to a view that forfeits."""
    data = text.encode(errors="replace")[:_MAX_TEXT].decode(errors="ignore").encode()
    return struct.pack("<BH", mark, len(data)) + data


class Tables:
    """The worth of every hand under some rules, as the arena sends it.

    A packed seat is a score and a state, which is its hand's number plus 256 times the rolls
    that it has used. The lists are indexed by state.
    """

    def __init__(self, sent: dict[str, Any]) -> None:
        self.rules: str = sent["rules"]
        self.players: int = sent["players"]
        self.strength: list[int] = [strength for row in sent["strength"] for strength in row]
        self.dice: list[list[int]] = [[0] * 5] * 256 + sent["faces"] * 3
        self.hand: list[int] = [-1] * 256 + [HANDS.index(name) for name in sent["hands"]] * 3
        self.name: list[str] = [HANDS[hand] for hand in self.hand]

    def unpack(self, data: bytes, size: int) -> Iterator[tuple[int, View]]:
        """Read packed views of some size, each with the state of its own seat."""
        if self.players == 2:
            return self._unpack_two(data, size)
        return self._unpack_any(data, size)

    def _unpack_two(self, data: bytes, size: int) -> Iterator[tuple[int, View]]:
        """Read those of the usual game, which is quicker with no loop over the rivals and no call of `__init__`."""
        dice = self.dice
        name = self.name
        strength = self.strength
        rules = self.rules
        new = object.__new__
        rows = struct.iter_unpack(f"<QHBB4H{size - 20}x", data)
        for seed, round_, seat, left, other_score, other, score, own in rows:
            if seat == 0:
                own, other = other, own
                score, other_score = other_score, score
            view = new(View)
            rival = new(Rival)
            rival.seat = 1 - seat
            rival.score = other_score
            rival.rolls_used = other >> 8
            if other < 256:
                rival.dice = None
                rival.hand = None
                view.to_beat = None
                view.ahead = False
            else:
                rival.dice = dice[other].copy()
                rival.hand = name[other]
                view.to_beat = dice[other].copy()
                view.ahead = strength[own] > strength[other]
            view.dice = dice[own].copy()
            view.hand = name[own]
            view.rolls_used = own >> 8
            view.rolls_left = left
            view.round = round_
            view.seat = seat
            view.score = score
            view.rivals = [rival]
            view.seed = seed
            view.rules = rules
            yield own, view

    def _unpack_any(self, data: bytes, size: int) -> Iterator[tuple[int, View]]:
        dice = self.dice
        name = self.name
        strength = self.strength
        rules = self.rules
        seats = [(seat, 4 + 2 * seat, 5 + 2 * seat) for seat in range(self.players)]
        others = [seats[:seat] + seats[seat + 1 :] for seat in range(self.players)]
        for row in struct.iter_unpack(f"<QHBB{2 * self.players}H{size - 12 - 4 * self.players}x", data):
            seat = row[2]
            best = 0
            rivals = []
            for other, score_at, state_at in others[seat]:
                state = row[state_at]
                if state < 256:
                    rivals.append(Rival(other, row[score_at]))
                    continue
                rivals.append(Rival(other, row[score_at], state >> 8, dice[state].copy(), name[state]))
                if strength[state] > strength[best]:
                    best = state
            own = row[5 + 2 * seat]
            # By position, which is twice as fast as by name.
            view = View(
                dice[own].copy(),
                name[own],
                own >> 8,
                row[3],
                row[1],
                seat,
                row[4 + 2 * seat],
                dice[best].copy() if best else None,
                best > 0 and strength[own] > strength[best],
                rivals,
                row[0],
                rules,
            )
            yield own, view
