"""Run with: python3 -m unittest"""

from __future__ import annotations

import unittest

from bot import View, decide


def first_roll(dice: list[int], hand: str) -> View:
    """The view of the first player, after the first roll of a match."""
    return {
        "rules": "standard", "dice": dice, "hand": hand, "rolls_used": 1, "rolls_left": 2,
        "round": 1, "seat": 0, "score": 0, "to_beat": None, "ahead": False, "seed": 1,
        "rivals": [{"seat": 1, "score": 0, "rolls_used": 0, "dice": None, "hand": None}],
    }


class DecideTest(unittest.TestCase):
    def test_holds_a_pair(self) -> None:
        self.assertEqual(decide(first_roll([1, 2, 4, 6, 6], "one-pair")), [6, 6])

    def test_stands_on_a_straight(self) -> None:
        self.assertEqual(decide(first_roll([2, 3, 4, 5, 6], "straight")), [2, 3, 4, 5, 6])


if __name__ == "__main__":
    unittest.main()
