"""Ranks, holds and outcomes. A Go test holds the rankings' file to the referee; these hold the package to its play."""

import itertools
import json
import pickle
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import arena, python, write

from dicearena import holds, outcomes, rank
from dicearena._program import Program

HANDS = list(itertools.combinations_with_replacement(range(1, 7), 5))
HOUSE_RULES = ["aces-wild", "dead-busts", "fewer-rolls", "roll-limit", "short-straights", "straight-high", "wraparound"]


@pytest.mark.parametrize(
    "rules", ["standard", *HOUSE_RULES, ",".join(HOUSE_RULES), "Straight High pointy, players = 1"]
)
def test_every_hand_ranks_as_the_referee_has_it(rules: str) -> None:
    program = Program()
    tables = program.ask({"matches": 1, "rules": rules})[0]["tables"]
    program.close()
    for number, dice in enumerate(tables["faces"][: len(HANDS)]):
        assert rank(dice[::-1], rules).category == tables["hands"][number]
        assert [rank(dice, rules, rolls) for rolls in (1, 2, 3)] == [row[number] for row in tables["strength"][1:]]


def test_the_rulebooks_examples() -> None:
    assert rank([4, 4, 4, 1, 1]) > rank([3, 3, 3, 6, 6])
    assert rank([1, 2, 3, 5, 6]) < rank([6, 5, 4, 2, 1])
    assert rank([1, 2, 3, 5, 6], "dead-busts") == rank([6, 5, 4, 2, 1], "dead-busts")
    assert rank([1, 1, 2, 3, 5], "pointy") == rank([6, 6, 5, 4, 2], "pointy")
    assert rank([2, 2, 4, 5, 6], "fewer-rolls", rolls_used=1) > rank([2, 2, 4, 5, 6], "fewer-rolls", rolls_used=2)
    assert [rank([1, 2, 3, 4, 5], rules).points for rules in ("pointy", "pointy,straight_high")] == [4, 5]
    two_pair = pickle.loads(pickle.dumps(rank(np.array([6, 6, 2, 2, 1]))))
    assert (two_pair.category, two_pair.points) == ("two-pair", 2)


def test_holds_and_outcomes_are_those_of_real_dice() -> None:
    keeps = set()
    for dice in HANDS:
        every = {tuple(itertools.compress(dice, mask)) for mask in itertools.product([0, 1], repeat=5)}
        assert holds(dice[::-1]) == sorted(every, key=lambda kept: (len(kept), kept))
        keeps |= every
    for kept in keeps:
        rolls = list(itertools.product(range(1, 7), repeat=5 - len(kept)))
        counts = Counter(tuple(sorted(kept + roll)) for roll in rolls)
        assert sorted(outcomes(kept)) == sorted((dice, count / len(rolls)) for dice, count in counts.items())


def test_changing_an_answer_does_not_change_the_next() -> None:
    for _ in range(2):
        assert holds([1, 1, 1, 1, 1]).pop() == (1, 1, 1, 1, 1)
        assert outcomes(iter([1, 1, 1, 1, 1])).pop() == ((1, 1, 1, 1, 1), 1)


@pytest.mark.parametrize(
    ("function", "args", "text"),
    [
        (rank, [None], "five faces from 1 to 6.*not None"),
        (rank, [[1, 2, 3, 4]], "five faces"),
        (rank, [[1, 2, 3, 4, 7]], "five faces"),
        (rank, ["12345"], "five faces"),
        (rank, [[1, 2, 3, 4, 5], "ace-wild"], "did you mean 'aces-wild'"),
        (rank, [[1, 2, 3, 4, 5], "pointy,dead-busts"], "do not go together"),
        (rank, [[1, 2, 3, 4, 5], "standard", 0], "1, 2 or 3"),
        (holds, [[[1], 2, 3, 4, 5]], "five faces"),
        (outcomes, [[1] * 6], "up to five"),
        (outcomes, [[0]], "up to five"),
    ],
)
def test_bad_arguments_are_named(function: Any, args: list[Any], text: str) -> None:
    with pytest.raises(ValueError, match=text):
        function(*args)


CHECKS_THE_RULES = """
import sys
from dicearena import rank, serve

AT_THE_START = rank([6, 6, 2, 2, 1]).category
assert rank([6, 6, 2, 2, 1], "standard").category == "two-pair" and "numpy" not in sys.modules

def choose(view):
    assert AT_THE_START == "four-of-a-kind" and rank(view.dice).category == view.hand
    assert not view.to_beat or view.ahead == (rank(view.dice) > rank(view.to_beat))
    return []

serve(choose)
"""


def test_a_bot_has_the_rules_in_force_from_its_start_and_any_others() -> None:
    result = arena("run", write("bot.py", CHECKS_THE_RULES), "stand", "--rules", "aces-wild,wins=2", "--matches", "200")
    assert (result["faults"], result["disqualified"]) == ([], [])


def test_by_hand_the_rules_are_those_of_the_view() -> None:
    Path("bot.py").write_text("from dicearena import *\nserve(lambda view: view.dice[: rank(view.dice).points])")
    line = json.dumps({"dice": [1, 2, 3, 4, 5], "hand": "straight", "rules": "straight-high"})
    assert python("bot.py", stdin=line).stdout == "[1, 2, 3, 4, 5]\n"
