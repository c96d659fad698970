"""Bots play on the oldest Python that the package supports, which macOS ships."""

import os
import shutil
import subprocess

import pytest
from conftest import arena, write

PAIRS = "[face for face in view.dice if view.dice.count(face) > 1]"
ALL_PAIRS = "(views.dice[:, :, None] == views.dice[:, None, :]).sum(2) > 1"
ON_OLDEST = "import sys, dicearena\nassert sys.version_info[:2] == (3, 9)\n"


@pytest.fixture(autouse=True)
def oldest_python_first(monkeypatch: pytest.MonkeyPatch) -> None:
    found = shutil.which("python3.9")
    if not found or subprocess.run([found, "-c", "import numpy"], capture_output=True).returncode != 0:
        pytest.skip("Python 3.9 with numpy is not on PATH")
    monkeypatch.setenv("PATH", os.path.dirname(found), prepend=os.pathsep)


def test_both_ways_and_the_starter_play() -> None:
    write("one.py", f"{ON_OLDEST}dicearena.serve(lambda view: {PAIRS})")
    write("many.py", f"{ON_OLDEST}dicearena.serve_batch(lambda views: {ALL_PAIRS})")
    subprocess.run([os.environ["DICEARENA_BIN"], "new", "mine", "--lang", "python"], check=True, capture_output=True)
    result = arena("run", "one.py", "many.py", "mine", "--matches", "20", "--seed", "1", "--move-time", "1m")
    assert (result["faults"], result["disqualified"]) == ([], [])
    assert {standing["bot"] for standing in result["standings"]} == {"one", "many", "mine", "reference"}
    subprocess.run(["python3.9", "-m", "unittest"], cwd="mine", check=True)


def test_the_starter_notebook_plays_and_a_function_is_marked() -> None:
    subprocess.run([os.environ["DICEARENA_BIN"], "new", "mine", "--lang", "notebook"], check=True, capture_output=True)
    rules = "pointy,players=1,rounds=1"
    (played,) = arena("mark", "mine", "--rules", rules)["bots"]
    assert played["status"] == "rated"
    marking = f"{ON_OLDEST}print(dicearena.mark(lambda view: {PAIRS}, {rules!r}))"
    done = subprocess.run(["python3.9", "-c", marking], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("<lambda> gets ")


def test_a_bot_answers_by_hand_and_names_its_error() -> None:
    write("bot.py", f"{ON_OLDEST}dicearena.serve(lambda view: {PAIRS} * (1 // view.seed))")
    views = "".join(f'{{"dice":[1,3,3,5,6],"hand":"one-pair","seed":{seed}}}\n' for seed in (1, 0))
    done = subprocess.run(["python3.9", "bot.py"], input=views, capture_output=True, text=True, check=True)
    hold, failure = done.stdout.splitlines()
    assert hold == "[3, 3]"
    assert "ZeroDivisionError" in failure and "bot.py:3" in failure
