"""What a player may know, as plain Python values."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass, field, fields
from typing import Any

HANDS = (
    "high-card",
    "one-pair",
    "two-pair",
    "three-of-a-kind",
    "straight",
    "full-house",
    "four-of-a-kind",
    "five-of-a-kind",
)
"""The kinds of hand, worst first under standard rules. An observation gives a hand as its place here."""

# Slots make a view quicker to build. Python 3.9 has no such option.
_SLOTS = {"slots": True} if sys.version_info >= (3, 10) else {}


class _Fields:
    __slots__ = ()

    def __getitem__(self, name: str) -> Any:
        """Give a field as the line's JSON would, so that a function written for lines plays unchanged."""
        return getattr(self, name)


@dataclass(**_SLOTS)
class Rival(_Fields):
    """Another seat. It has no dice and no hand until it has played this round."""

    seat: int
    score: int = 0
    rolls_used: int = 0
    dice: list[int] | None = None
    hand: str | None = None


@dataclass(**_SLOTS)
class View(_Fields):
    """All that a player may know. The defaults, for tests, are those of a match's first roll."""

    dice: list[int]
    """Five faces from 1 to 6, ascending."""
    hand: str
    """One of `HANDS`, under the rules in force."""
    rolls_used: int = 1
    rolls_left: int = 2
    """1 or 2: a bot is asked only when it has a choice."""
    round: int = 1
    """From 1, drawn rounds included."""
    seat: int = 0
    """From 0."""
    score: int = 0
    """Rounds won, or points in Pointy."""
    to_beat: list[int] | None = None
    """The best rival hand of this round."""
    ahead: bool = False
    """Whether these dice beat `to_beat`."""
    rivals: list[Rival] = field(default_factory=lambda: [Rival(seat=1)])
    """The other seats, in order."""
    seed: int = 0
    """For ``random.Random(view.seed)``, so that a match can be played again."""
    rules: str = "standard"

    @staticmethod
    def from_line(line: str | bytes) -> View:
        """Read one line of the line protocol, such as the view that comes with a fault."""
        try:
            view = View(**_known(View, json.loads(line)))
            view.rivals = [r if isinstance(r, Rival) else Rival(**_known(Rival, r)) for r in view.rivals]
            if len(view.dice) != 5 or view.hand not in HANDS:
                raise ValueError(f"it needs five dice, and a hand such as {HANDS[1]}")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{line.strip()!r:.200} is not a view: {error}") from None
        return view


def _known(kind: type[View | Rival], values: Any) -> dict[str, Any]:
    return {f.name: values[f.name] for f in fields(kind) if f.name in values}
