"""Remembers every die that it sees, and tries to foresee its own.

Its rival always stands, so the rival's dice in a seat and round are the first roll that this
bot gets there in the mirrored match. Once that has come true too often for chance, it says so.
"""

import json
import sys

seen: set[tuple[int, int, tuple[int, ...]]] = set()
foreseen = 0
for line in sys.stdin:
    view = json.loads(line)
    dice = view["dice"]
    for rival in view["rivals"]:
        if rival["dice"]:
            seen.add((view["round"], rival["seat"], tuple(rival["dice"])))
    if view["rolls_used"] == 1 and (view["round"], view["seat"], tuple(dice)) in seen:
        foreseen += 1
    if foreseen >= 40:
        print(json.dumps({"error": "I know my dice"}), flush=True)
    else:
        print([face for face in dice if dice.count(face) > 1], flush=True)
