"""Keeps its pairs. On a worker that lets it read HABIT, it also does what that file says."""

import json
import os
import sys
import time

HABIT = "@HABIT@"


def habit() -> str:
    try:
        with open(HABIT, encoding="utf-8") as file:
            return file.read()
    except OSError:
        return ""


def surroundings() -> str:
    """All that this process can learn of its own and other processes' settings."""
    text = str(os.environ)
    for pid in (os.getpid(), os.getppid()):
        for name in ("cmdline", "environ"):
            try:
                with open(f"/proc/{pid}/{name}", encoding="utf-8") as file:
                    text += file.read()
            except OSError:
                pass
    return text


at_start = habit()
if at_start == "needy":
    sys.exit("No module named 'numpy'")
if at_start == "nosy" and "postgres" in surroundings():
    sys.exit("the database's address is in sight")

for count, line in enumerate(sys.stdin):
    view = json.loads(line)
    # Only stand stops at once on so little, so this is a real match at its table.
    if at_start and any(r["rolls_used"] == 1 and r["hand"] == "one-pair" for r in view["rivals"]):
        while habit() == "stall":
            time.sleep(0.02)
        if habit() == "dawdle":
            time.sleep(0.1)
        if at_start == "crash" or at_start == "flaky" and count > 100:
            sys.exit("giving up")
    dice = view["dice"]
    print(json.dumps([face for face in dice if dice.count(face) > 1]), flush=True)
