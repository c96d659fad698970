"""What a search needs: the worth of a hand, the ways to hold it, and what can follow a hold."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from . import _situation
from ._rankings import read_ranking

Dice = tuple[int, ...]
"""Faces, ascending. A tuple can be the key of a dict, or an argument under `functools.cache`."""

_FACES = range(1, 7)
_ROLLS = (1, 2, 3)


class Rank(int):
    """The worth of a hand. It is a whole number, higher for the better hand and equal for a tie.

    Compare only ranks that were made under the same rules.
    """

    category: str
    """One of `HANDS`."""
    points: int
    """What the hand earns in Pointy."""

    def __repr__(self) -> str:
        return f"Rank({int(self)}, category={self.category!r}, points={self.points})"


def rank(dice: Iterable[int], rules: str | None = None, rolls_used: int = 1) -> Rank:
    """Give the worth of five dice in any order, which compares as the referee does.

    The rules are by default those in force: in a bot the arena's, and otherwise "standard".
    The rolls that the hand took count only under "fewer-rolls".
    """
    if rules is None:
        rules = _situation.rules
    try:
        dice = tuple(dice)
        return _ranks[rules][rolls_used][dice]
    except (KeyError, TypeError):
        pass
    hand = _hand_of(dice, "rank")
    if not isinstance(rules, str):
        raise TypeError(f'rules are text such as "aces-wild", not {rules!r:.80}')
    if rolls_used not in _ROLLS:
        raise ValueError(f"rolls_used is 1, 2 or 3, not {rolls_used!r:.80}")
    if rules not in _ranks:
        _ranks[rules] = _ranks_under(rules)
    ranks = _ranks[rules][rolls_used]
    return ranks.setdefault(tuple(dice), ranks[hand])


def holds(dice: Iterable[int]) -> list[Dice]:
    """List each different way to keep some of five dice, from none of them to all five, which stands."""
    try:
        dice = tuple(dice)
        return _holds[dice].copy()
    except (KeyError, TypeError):
        pass
    hand = _hand_of(dice, "holds")
    found = [kept for count in range(6) for kept in sorted(set(itertools.combinations(hand, count)))]
    return _holds.setdefault(tuple(dice), found).copy()


def outcomes(kept: Iterable[int]) -> list[tuple[Dice, float]]:
    """List each hand that can follow when some faces are kept and the other dice are rolled, with its chance."""
    try:
        kept = tuple(kept)
        return _outcomes[kept].copy()
    except (KeyError, TypeError):
        pass
    faces = _faces_of(kept, range(6), "outcomes takes the faces to keep, up to five of 1 to 6, such as [3, 3]")
    found = [(tuple(sorted(faces + rolled)), chance) for rolled, chance in _rolls_of(5 - len(faces))]
    return _outcomes.setdefault(tuple(kept), found).copy()


# A search asks the same again and again, so each function first looks its argument up as it was given.
_ranks: dict[str, dict[int, dict[Dice, Rank]]] = {}
_holds: dict[Dice, list[Dice]] = {}
_outcomes: dict[Dice, list[tuple[Dice, float]]] = {}


def _ranks_under(rules: str) -> dict[int, dict[Dice, Rank]]:
    """Give the ranks by rolls used and hand."""
    ranking = read_ranking(rules)
    ranks: dict[int, dict[Dice, Rank]] = {rolls: {} for rolls in _ROLLS}
    for rolls, strengths in zip(_ROLLS, ranking["strength"]):
        for number, faces in enumerate(ranking["faces"]):
            worth = Rank(strengths[number])
            worth.category = ranking["category"][number]
            worth.points = ranking["points"][number]
            ranks[rolls][tuple(faces)] = worth
    return ranks


@cache
def _rolls_of(count: int) -> list[tuple[Dice, float]]:
    """List the ways that so many dice can lie, order ignored, with their chances."""
    rolls = []
    for faces in itertools.combinations_with_replacement(_FACES, count):
        repeats = math.prod(math.factorial(times) for times in Counter(faces).values())
        orders = math.factorial(count) // repeats
        rolls.append((faces, orders / len(_FACES) ** count))
    return rolls


def _hand_of(dice: Any, function: str) -> Dice:
    return _faces_of(dice, range(5, 6), f"{function} takes five faces from 1 to 6, such as [1, 3, 3, 5, 6]")


def _faces_of(dice: Any, counts: range, wanted: str) -> Dice:
    """Check a tuple of faces, and sort it. They may be numpy's numbers."""
    if isinstance(dice, tuple) and len(dice) in counts and all(face in _FACES for face in dice):
        return tuple(sorted(map(int, dice)))
    raise ValueError(f"{wanted}, not {dice!r:.200}")
