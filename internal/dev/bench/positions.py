"""Ask a bot's function every position of the standard game, with no arena.

Usage: positions.py BOT.py
"""

import itertools
import runpy
import sys
from collections import Counter
from collections.abc import Iterator

from dicearena import Rival, View

KINDS = {
    (1, 1, 1, 1, 1): "high-card",
    (1, 1, 1, 2): "one-pair",
    (1, 2, 2): "two-pair",
    (1, 1, 3): "three-of-a-kind",
    (2, 3): "full-house",
    (1, 4): "four-of-a-kind",
    (5,): "five-of-a-kind",
}
POSITIONS = 127_512


def kind(dice: list[int]) -> str:
    """Name a hand."""
    if dice in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]):
        return "straight"
    return KINDS[tuple(sorted(Counter(dice).values()))]


def views() -> Iterator[View]:
    """Give a view of each position, built as cheaply as may be. No bot of the benchmark reads `ahead`."""
    rolls = [list(dice) for dice in itertools.combinations_with_replacement(range(1, 7), 5)]
    hands = [(dice, kind(dice)) for dice in rolls]
    situations: list[tuple[int, list[int] | None, list[Rival]]] = [(0, None, [Rival(1)])]
    situations += [(1, dice, [Rival(0, 0, 3, dice, name)]) for dice, name in hands]
    for seat, to_beat, rivals in situations:
        for used in (1, 2):
            for dice, name in hands:
                yield View(dice, name, used, 3 - used, 1, seat, 0, to_beat, False, rivals)


choose = runpy.run_path(sys.argv[1])["choose"]
if len([choose(view) for view in views()]) != POSITIONS:
    sys.exit("the positions are not all there")
