"""Keeps its pairs. On a worker that lets it read a habit under HABITS, it also does what that says.

It is started hundreds of times, so it reads views as text: importing json would double the cost of a start.
"""

import os
import sys
import time

HABITS = "@HABITS@"
FOLDERS = 32


def read(path: str) -> str:
    try:
        with open(path, encoding="utf-8") as file:
            return file.read()
    except OSError:
        return ""


paths = (f"{HABITS}/{folder}/habit" for folder in range(FOLDERS))
habit_path = next(filter(read, paths), "")


def habit() -> str:
    return read(habit_path)


def surroundings() -> str:
    """All that this process can learn of its own and other processes' settings."""
    text = str(os.environ)
    for pid in (os.getpid(), os.getppid()):
        for name in ("cmdline", "environ"):
            text += read(f"/proc/{pid}/{name}")
    return text


at_start = habit()
if at_start == "needy":
    sys.exit("No module named 'numpy'")
if at_start == "nosy" and "postgres" in surroundings():
    sys.exit("the database's address is in sight")

for count, line in enumerate(sys.stdin):
    own, _, rivals = line.partition('"rivals":')
    # Only stand stops at once on so little, so this is a real match at its table.
    if at_start and '"rolls_used":1,' in rivals and '"hand":"one-pair"' in rivals:
        while habit() == "stall":
            open("stalled", "wb").close()
            time.sleep(0.1)
        if habit() == "dawdle":
            time.sleep(0.1)
        if at_start == "crash" or at_start == "flaky" and count > 100:
            sys.exit("giving up")
    dice = list(map(int, own.partition('"dice":[')[2][:9:2]))
    print([face for face in dice if dice.count(face) > 1], flush=True)
