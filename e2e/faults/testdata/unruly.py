"""Holds whatever is paired, and has one bad habit. The test appends a call of play.

It is started hundreds of times, so it imports little: json alone would double the cost of a start.
"""

import os
import sys
import time

SIGSEGV = 11
SIGSTOP = 19


def say(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def misbehave(verb: str, argument: str, answer: str = "") -> bool:
    """Returns whether the deed takes the place of the answer."""
    if verb == "answer":
        say(argument + "\n")
        return True
    if verb == "skip":
        return True
    if verb == "enormous":
        say("[" + " " * (4 << 20) + "]\n")
        return True
    if verb == "trail":
        say(answer)
        time.sleep(0.03)
        say(argument + "\n")
        return True
    if verb == "print":
        say(argument + "\n")
    elif verb == "blurt":
        say(argument + "\n")
        time.sleep(0.03)
    elif verb == "raise":
        raise ValueError("my last words")
    elif verb == "quit":
        sys.exit(0)
    elif verb == "segfault":
        os.kill(os.getpid(), SIGSEGV)
    elif verb == "stop":
        os.kill(os.getpid(), SIGSTOP)
    elif verb == "spin":
        while True:
            pass
    elif verb == "sleep":
        time.sleep(float(argument))
    elif verb == "dribble":
        while True:
            say(" ")
            time.sleep(0.05)
    elif verb == "hoard":
        hoard = [b"x" * (8 << 20) for _ in range(64)]
        del hoard
    elif verb == "flood":
        sys.stderr.write("x" * (4 << 20))
    elif verb == "breed":
        os.posix_spawnp("sleep", ["sleep", argument], os.environ)
    else:
        raise ValueError("unknown deed " + verb)
    return False


def play(habit: str) -> None:
    """habit is "WHEN DEED", where WHEN is start, first, rarely or always."""
    when, verb, argument, *_ = habit.split(" ", 2) + ["", ""]
    if when == "start":
        misbehave(verb, argument)
    for number, line in enumerate(sys.stdin):
        faces = line.partition('"dice":[')[2][:9:2]
        dice = list(map(int, faces))
        rare = faces == "66666" and '"rolls_left":2,' in line
        due = when == "always" or when == "first" and number == 0 or when == "rarely" and rare
        keep = [face for face in dice if dice.count(face) > 1]
        if due and misbehave(verb, argument, f"{keep}\n"):
            continue
        if when == "untidily":
            say(("\ufeff" if number == 0 else "") + f" {keep[::-1]} \r\n")
        else:
            say(f"{keep}\n")
