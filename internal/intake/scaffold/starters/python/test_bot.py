"""Run with: python3 -m unittest"""

import unittest

from bot import decide

from dicearena import View


class DecideTest(unittest.TestCase):
    def test_holds_a_pair(self) -> None:
        self.assertEqual(decide(View([1, 2, 4, 6, 6], "one-pair")), [6, 6])

    def test_stands_on_a_straight(self) -> None:
        self.assertEqual(decide(View([2, 3, 4, 5, 6], "straight", rolls_used=2, rolls_left=1)), [2, 3, 4, 5, 6])


if __name__ == "__main__":
    unittest.main()
