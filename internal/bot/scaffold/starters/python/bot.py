"""This bot plays Dice Poker. Change decide, then run: dicearena compare ."""

from __future__ import annotations

import json
import sys
import traceback
from typing import TypedDict


def decide(view: View) -> list[int]:
    """Return the faces to keep. The other dice are rolled again."""
    dice = view["dice"]
    if view["hand"] not in ("high-card", "one-pair", "two-pair"):
        return dice  # keeping all five stands
    return [face for face in dice if dice.count(face) >= 2]


class View(TypedDict):
    """All that a player may know."""

    rules: str
    dice: list[int]  # faces 1 to 6, ascending
    hand: str  # "high-card", "one-pair", "two-pair", "three-of-a-kind", ...
    rolls_used: int
    rolls_left: int  # 1 or 2
    round: int  # from 1
    seat: int  # from 0
    score: int
    to_beat: list[int] | None  # the best rival hand of this round
    ahead: bool  # whether these dice beat it
    rivals: list[Rival]
    seed: int  # for random.Random(seed), so that a match can be played again


class Rival(TypedDict):
    """Another seat. It has no dice until it has played this round."""

    seat: int
    score: int
    rolls_used: int
    dice: list[int] | None
    hand: str | None


def main() -> None:
    """Answer each line from the arena with one line."""
    answers, sys.stdout = sys.stdout, sys.stderr  # so that print is safe in decide
    for line in sys.stdin:
        try:
            answer = json.dumps(decide(json.loads(line)))
        except MemoryError:
            raise  # only a new process gets the memory back
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            file = where.filename.replace("\\", "/").rpartition("/")[2]
            answer = json.dumps({"error": f"{error!r:.300} ({file}:{where.lineno})"})
        answers.write(answer + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
