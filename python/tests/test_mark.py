"""A function in this process gets the arena's own judgement."""

import os
import random
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from conftest import arena, write
from test_program import assert_all_end, descendants, linux_only

import dicearena
from dicearena import View

QUICK = "pointy,players=1,rounds=1"
"""These rules have few positions."""


def pairs_from(least: int) -> Callable[[View], list[int]]:
    return lambda view: [face for face in view.dice if view.dice.count(face) > 1 and face >= least]


def plain(value: Any) -> Any:
    """Give a result's part as its JSON was, less the commands."""
    if isinstance(value, list):
        return list(map(plain, value))
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", None)
    return value if fields is None else {name: plain(item) for name, item in fields.items() if name != "command"}


def test_a_closure_gets_the_commands_bot() -> None:
    write("bot.py", "import dicearena\ndicearena.serve(lambda v: [f for f in v.dice if v.dice.count(f) > 1])")
    (want,) = arena("mark", "bot.py", "--points", "10")["bots"]
    result = dicearena.mark(pairs_from(1), points=10)
    assert plain(result) == {**plain(want), "bot": "<lambda>", "version": None, "rules": "standard", "points": 10}
    assert result.exact and result.mark == want["mark"] and result.mistakes[0].best == want["mistakes"][0]["best"]
    assert str(result).startswith(f"<lambda> gets {round(want['mark'], 2):g} of 10 under standard\n")
    assert result.mistakes[0].kind in " ".join(str(result).split())
    assert "&lt;lambda&gt; gets" in result._repr_html_()


def test_each_function_gets_its_own_mark() -> None:
    def all_pairs(views: dicearena.Views) -> Any:
        return (views.dice[:, :, None] == views.dice[:, None, :]).sum(2) > 1

    better, worse = (dicearena.mark(pairs_from(least), QUICK).mean_points for least in (1, 2))
    assert worse < better == dicearena.mark(all_pairs, QUICK, batch=True).mean_points


def test_a_search_under_the_rules_in_force_plays_perfectly() -> None:
    def worth(kept: tuple[int, ...], rolls: int) -> float:
        return sum(chance * best[rolls - 1][dice] for dice, chance in dicearena.outcomes(kept))

    def search(view: View) -> tuple[int, ...]:
        if not best:
            hands = [dice for dice, _ in dicearena.outcomes([])]
            best.append({dice: dicearena.rank(dice).points for dice in hands})
            best.append({dice: max(worth(kept, 1) for kept in dicearena.holds(dice)) for dice in hands})
        return max(dicearena.holds(view.dice), key=lambda kept: worth(kept, view.rolls_left))

    best: list[dict[tuple[int, ...], float]] = []
    result = dicearena.mark(search, QUICK + ",aces-wild", move_time=60, precision=20)
    assert result.mark == pytest.approx(100) and not result.mistakes
    assert dicearena.rank([6, 6, 2, 2, 1]).category == "two-pair"


def test_one_that_draws_lots_is_estimated_repeatably() -> None:
    def lots(view: View) -> list[int]:
        return view.dice[: random.Random(view.seed).randrange(6)]

    first, again = (dicearena.mark(lots, QUICK, precision=10) for _ in range(2))
    assert not first.exact and first.mark_low < first.mark_high and first.mark == again.mark  # type: ignore[operator]


def test_an_exception_shows_its_traceback_and_prints_are_cut(capsys: pytest.CaptureFixture[str]) -> None:
    def fails(view: View) -> list[int]:
        print("x" * 1000)
        raise ValueError("<i>\x1b[2J")

    result = dicearena.mark(fails, QUICK)
    assert (result.status, result.mark) == ("disqualified", None)
    assert "Traceback" in str(result) and "in fails\n" in str(result) and "\x1b" not in str(result)
    assert str(result).count("What to change") == 1 and "It forfeits 100% of matches so:" in str(result)
    assert "&lt;i&gt;" in result._repr_html_() and "<i>" not in result._repr_html_()
    printed = capsys.readouterr().out
    assert len(printed) < 3000 and "Further prints are not shown" in printed


def test_a_loop_that_never_ends_is_a_timeout() -> None:
    def hangs(view: View) -> list[int]:
        while view.dice == [6] * 5 and view.rolls_left == 2:
            pass
        return []

    result = dicearena.mark(hangs, QUICK, move_time=0.2)
    assert result.status == "rated"
    assert any(fault.reason == "timeout" and "6 6 6 6 6" in fault.detail for fault in result.faults)


def test_bad_arguments_are_named() -> None:
    with pytest.raises(ValueError, match=r'did you mean "aces-wild"\?$'):
        dicearena.mark(pairs_from(1), "ace-wild")
    with pytest.raises(TypeError, match="the function itself"):
        dicearena.mark([3, 3])  # type: ignore[arg-type]


@linux_only
def test_an_interrupt_leaves_no_process_and_no_file(monkeypatch: pytest.MonkeyPatch) -> None:
    started: set[int] = set()

    def interrupted(view: View) -> list[int]:
        started.update(descendants(os.getpid()))
        signal.raise_signal(signal.SIGINT)
        return []

    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    with pytest.raises(KeyboardInterrupt):
        dicearena.mark(interrupted)
    assert_all_end(started)
    assert not list(Path().iterdir())
