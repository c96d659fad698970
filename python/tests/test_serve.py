"""Bots of the package, played by the arena and by hand."""

import json
import os
import struct
import subprocess
import sys
import weakref
from pathlib import Path
from typing import Any

import pytest
from conftest import arena, python, write

from dicearena._packed import Tables
from dicearena._serve import packed_answerer

# Each of these keeps dice according to every field of its view, so a field that is wrong changes the matches.
MIXTURE = """
def keep(dice, hand, to_beat, ahead, rivals, *numbers):
    mixed = zlib.crc32(repr((dice, hand, to_beat, ahead, rivals, numbers)).encode())
    return [bool(mixed >> i & 1) for i in range(5)]

def decide(v):
    rivals = [(r["seat"], r["score"], r["rolls_used"], r["dice"] or [0] * 5, r["hand"] or "") for r in v["rivals"]]
    numbers = (v[name] for name in ("rolls_used", "rolls_left", "round", "seat", "score", "seed", "rules"))
    held = keep(v["dice"], v["hand"], v["to_beat"] or [0] * 5, v["ahead"], rivals, *numbers)
    return [face for face, kept in zip(v["dice"], held) if kept]

def decide_all(v):
    rows = lambda *arrays: zip(*(array.tolist() for array in arrays))
    rivals = [list(rows(r.seat, r.score, r.rolls_used, r.dice, r.hand)) for r in v.rivals]
    fields = rows(v.dice, v.hand, v.to_beat, v.ahead, v.rolls_used, v.rolls_left, v.round, v.seat, v.score, v.seed)
    return [keep(*row[:4], [r[i] for r in rivals], *row[4:], v.rules) for i, row in enumerate(fields)]
"""
WAYS = {
    "lines": "for line in sys.stdin: print(decide(json.loads(line)), flush=True)",
    "serve": "import dicearena; dicearena.serve(decide); assert 'numpy' not in sys.modules",
    "batch": "import dicearena; dicearena.serve_batch(decide_all)",
}
PAIR = '{"dice":[1,3,3,5,6],"hand":"one-pair"}\n'


def play(*args: str, matches: int = 200) -> Any:
    """Give a tournament's result, in which no verdict depends on the machine's speed unless the arguments say so."""
    limits = [] if "--move-time" in args else ["--move-time", "1m"]
    return arena("run", "reference", *args, "--matches", str(matches), "--seed", "1", "--workers", "1", *limits)


def standing_of(bot: str, result: Any) -> Any:
    return next(standing for standing in result["standings"] if standing["bot"] == bot)


def wins(result: Any) -> dict[str, int]:
    assert not result["disqualified"]
    return {standing["bot"]: standing["wins"] for standing in result["standings"]}


@pytest.mark.parametrize(
    "rules", ["standard", "players=3,fewer-rolls,roll-limit,aces-wild,dead-busts", "pointy,players=4,straight-high"]
)
def test_every_way_sees_the_same_views(rules: str) -> None:
    rivals = ["guide", "largest-group"][: int(rules.partition("players=")[2][:1] or 2) - 2]
    results = []
    for way, start in WAYS.items():
        bot = write(f"{way}.py", f"import json, sys, zlib\n{MIXTURE}\n{start}")
        results.append(play(f"bot={bot}", *rivals, "--rules", rules, "--db", f"{way}.db", matches=60))
    assert [(r["tables"], r["decisions"], r["faults"]) for r in results[1:]] == [
        (results[0]["tables"], results[0]["decisions"], [])
    ] * 2


def test_batches_travel_packed_and_prints_do_no_harm() -> None:
    bot = write(
        "bot.py",
        """
        import os, dicearena
        print("loading", flush=True)
        largest = 0

        def decide(views):
            global largest
            largest = max(largest, len(views))
            print("thinking", flush=True)
            os.write(1, b"as a library in C would\\n")
            assert largest > 1 or (views.round == 1).all()
            return views.dice > 3

        dicearena.serve_batch(decide)
        """,
    )
    result = play(bot)
    assert (result["faults"], result["disqualified"]) == ([], [])


@pytest.mark.parametrize(
    ("serve", "failure", "reason", "detail"),
    [
        ("serve", "helper()", "panic", "ZeroDivisionError: division by zero (bot.py:4)"),
        ("serve", "None", "illegal", "it returned None; return the faces"),
        ("serve", "[7]", "illegal", "it returned [7], which is not among its dice"),
        ("serve_batch", "helper()", "panic", "ZeroDivisionError: division by zero (bot.py:4)"),
        ("serve_batch", "view.ahead", "illegal", "an array of shape (1,); return booleans of shape (1, 5)"),
        ("serve_batch", "view.dice", "illegal", "it returned [["),
    ],
)
def test_a_failure_forfeits_only_its_own_views(
    serve: str, failure: str, reason: str, detail: str, forfeits_on_lines: Any
) -> None:
    rare, usual = {
        "serve": ("view.dice == [1, 1, 2, 2, 6]", "[]"),
        "serve_batch": ("(view.dice == [1, 1, 2, 2, 6]).all(axis=1).any()", "view.dice > 6"),
    }[serve]
    bot = write(
        "bot.py",
        f"""
        import dicearena

        def helper():
            return 1 / 0

        dicearena.{serve}(lambda view: {failure} if {rare} else {usual})
        """,
    )
    result = play(f"bot={bot}")
    (fault,) = result["faults"]
    assert (fault["reason"], fault["count"], wins(result)) == (reason, *forfeits_on_lines)
    assert "holding 1 1 2 2 6" in fault["detail"] and detail in fault["detail"]
    assert reason != "panic" or 'File "bot.py", line 6' in fault["detail"]


@pytest.fixture(scope="module")
def forfeits_on_lines(tmp_path_factory: pytest.TempPathFactory) -> tuple[int, dict[str, int]]:
    folder = tmp_path_factory.mktemp("lines")
    bot = write(
        str(folder / "bot.py"),
        """
        import json, sys
        for line in sys.stdin:
            print('{"error": "no"}' if json.loads(line)["dice"] == [1, 1, 2, 2, 6] else [], flush=True)
        """,
    )
    result = play(f"bot={bot}", "--db", str(folder / "lines.db"))
    assert 0 < result["faults"][0]["count"] < 100
    return result["faults"][0]["count"], wins(result)


def test_numpy_fits_in_memory_whatever_the_number_of_cores() -> None:
    bot = write("bot.py", "import dicearena\ndicearena.serve_batch(lambda views: views.dice > 3)")
    assert wins(play(f"bot={bot}", "--memory", "256MiB"))["bot"] > 0


def test_a_slow_batch_is_asked_again_in_parts() -> None:
    bot = write(
        "bot.py",
        """
        import time, dicearena

        def decide(views):
            if len(views) > 30:
                time.sleep(3600)
            return views.dice > 3

        dicearena.serve_batch(decide)
        """,
    )
    result = play(f"bot={bot}", "--rules", "wins=1", "--move-time", "500ms", matches=80)
    assert result["faults"] == [] and wins(result)["bot"] > 0
    assert standing_of("bot", result)["strikes"] == 0


def test_other_commands_take_these_bots() -> None:
    bot = write("high.py", "import dicearena\ndicearena.serve_batch(lambda views: views.dice > 3)")
    assert arena("check", bot, "--move-time", "1m")["ok"]
    live, tabulated = play(bot), play(bot, "--tabulate")
    assert wins(live) == wins(tabulated) and standing_of("high", tabulated)["tabulated"]


def test_the_starter_plays_with_its_option_and_without_its_copy() -> None:
    subprocess.run([os.environ["DICEARENA_BIN"], "new", "mine", "--lang", "python"], check=True, capture_output=True)
    first = standing_of("mine", play("mine"))
    write("mine/dicearena/__init__.py", "raise SystemExit('the arena has its own')")
    again = standing_of("mine", play("mine"))
    assert (again["version"], again["wins"], again["forfeits"]) == (first["version"], first["wins"], 0)
    assert standing_of("mine", play("mine=mine:min-face=6"))["wins"] < first["wins"]


@pytest.mark.parametrize("way", ["serve", "batch"])
def test_by_hand_a_bot_answers_lines(way: str) -> None:
    lines = "".join(PAIR.replace("}", f',"seed":{seed}}}') for seed in range(8))
    full = '"rolls_used":1,"rolls_left":2,"round":1,"seat":0,"score":0,"to_beat":null,"ahead":false,"rules":"standard",'
    full += '"rivals":[{"seat":1,"score":0,"rolls_used":0,"dice":null,"hand":null}],'
    for name in "lines", way:
        write(f"{name}.py", f"import json, sys, zlib\n{MIXTURE}\n{WAYS[name]}")
    wanted = python("lines.py", stdin=lines.replace("{", "{" + full)).stdout
    answers = python(f"{way}.py", stdin="\ufeff" + lines.replace("\n", "\r\n") + "\nnonsense\n").stdout.splitlines()
    assert answers[:-1] == wanted.splitlines()
    assert "'nonsense' is not a view" in json.loads(answers[-1])["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="opens a terminal")
def test_a_debugger_talks_to_the_terminal_while_views_are_piped_in() -> None:
    write(
        "bot.py",
        """
        import os, sys, dicearena
        os.open(sys.argv[1], os.O_RDWR)  # which makes it this session's terminal

        def decide(view):
            kept = []
            breakpoint()
            return kept

        dicearena.serve(decide)
        """,
    )
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, b"kept.append(view.dice[-1])\ncontinue\nquit\n")
        command = [sys.executable, "bot.py", os.ttyname(terminal)]
        done = subprocess.run(command, input=PAIR * 3, capture_output=True, text=True, start_new_session=True)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert done.stdout == "[6]\n" and f"{Path('bot.py').resolve()}(" in done.stderr


def test_answers_that_hash_by_identity_are_not_all_kept() -> None:
    class Tensor:
        __hash__ = object.__hash__

        def __eq__(self, face: object) -> bool:
            return face == 2

    alive: weakref.WeakSet[Tensor] = weakref.WeakSet()

    def decide(_: object) -> list[Any]:
        face = Tensor()
        alive.add(face)
        return [face]

    hands = {"faces": [[1, 2, 3, 4, 6]] * 256, "hands": ["high-card"] * 256, "strength": [[0] * 256] * 4}
    answer = packed_answerer(decide)(Tables({"rules": "standard", "players": 2, **hands}))
    view = struct.pack("<QHBB4H", 0, 1, 0, 2, 0, 256, 0, 0)
    holds = bytearray()
    holds.extend(answer(view * 2000, len(view), holds.extend))
    assert holds == b"\x02" * 2000
    assert len(alive) < 200
