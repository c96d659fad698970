"""The manual's programs, less those that need Stable-Baselines3."""

import re

import pytest
from conftest import PROJECT, python, write

PROGRAMS = dict(re.findall(r"```python\n# (\S+\.py)\n(.*?)```", (PROJECT.parent / "docs/python.md").read_text(), re.S))


@pytest.mark.parametrize("name", ["pairs.py", "all_pairs.py"])
def test_the_bots_keep_a_pair(name: str) -> None:
    assert python(write(name, PROGRAMS[name]), stdin='{"dice":[1,3,3,5,6],"hand":"one-pair"}').stdout == "[3, 3]\n"


def test_the_search_rolls_for_the_hand_that_wins() -> None:
    view = '{"dice":[2,3,3,4,5],"hand":"one-pair","rolls_left":1,"to_beat":[1,2,5,5,5]}'
    assert python(write("search.py", PROGRAMS["search.py"]), stdin=view).stdout == "[2, 3, 4, 5]\n"


def test_the_environment_plays() -> None:
    assert re.fullmatch(r"won [45]\d\.\d% of \d{5,} matches\n", python(write("rate.py", PROGRAMS["rate.py"])).stdout)
