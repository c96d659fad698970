"""The policy of policy.go."""

import json
import sys
from typing import Any


def decide(v: dict[str, Any]) -> list[int]:
    dice: list[int] = v["dice"]
    mix = v["seed"] % 1000 + v["round"] + 2 * v["seat"] + 3 * v["score"] + 5 * v["rolls_used"] + 7 * v["rolls_left"]
    mix += len(v["rules"]) + len(v["hand"])
    for rival in v["rivals"]:
        mix += rival["seat"] + 2 * rival["score"] + 3 * rival["rolls_used"] + (rival["dice"] or [0])[-1]
    mix += (v["to_beat"] or [0])[0]
    if v["ahead"]:
        return dice
    if mix % 4 == 0:
        return [dice[mix % 5]]
    return [face for face in dice if dice.count(face) >= 2]


for line in sys.stdin:
    print(decide(json.loads(line)), flush=True)
