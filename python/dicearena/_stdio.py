"""Carries views and answers over standard input and output: packed for the arena, or else as lines."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import BinaryIO

from . import _situation
from ._faults import describe
from ._packed import END, HEADER, Tables
from ._view import View

Send = Callable[[bytes], None]
Answerer = Callable[[bytes, int, Send], bytes]
"""Given packed views and the size of each, it sends answers whenever some are due, and returns the last."""

FLUSH_SECONDS = 0.005
"""How long answers may wait within a batch. The arena takes a longer silence for a slow decision."""

_BY_HAND = """This is a Dice Arena bot, which the arena starts: dicearena compare {script}
To try it by hand, type or paste a view, such as
{{"dice":[1,3,3,5,6],"hand":"one-pair","rolls_left":2}}"""
_IN_NOTEBOOK = "This notebook is a bot. Once it is saved, the arena can play it: it runs the cells up to this one."

has_played = False


def play(packed: Callable[[Tables], Answerer], one: Callable[[View], int]) -> None:
    """Answer until the input ends. `one` gives the hold of a single view."""
    global has_played
    has_played = True
    if _situation.IN_ARENA:
        play_packed(packed, *take_streams())
    elif _situation.in_notebook():
        print(_IN_NOTEBOOK)
    else:
        _play_lines(one)


@cache
def take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the arena's pipes from the bot's code, C libraries and child processes included."""
    questions = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    # What was printed earlier goes to standard error too, as does a log that holds on to this object.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    sys.stdout = sys.stderr
    return questions, answers


def play_packed(packed: Callable[[Tables], Answerer], questions: BinaryIO, answers: BinaryIO) -> None:
    """Ask for packed views, and answer them until they end."""
    answers.write(b'{"packed":1}\n')
    answers.flush()
    # The views that the arena has already sent as lines will come again, packed.
    opening = next((line for line in questions if line.startswith(b'{"packed":')), None)
    if opening is None:
        return
    tables = Tables(json.loads(opening))
    _situation.rules = tables.rules
    answer = packed(tables)

    def send(data: bytes) -> None:
        sys.stderr.flush()  # the arena shows a decision's prints with its answer
        answers.write(data)
        answers.flush()

    while header := questions.read(HEADER.size):
        count, size = HEADER.unpack(header)
        send(answer(questions.read(count * size), size, send) + END)


def _play_lines(one: Callable[[View], int]) -> None:
    questions = sys.stdin
    answers = sys.stdout
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        if questions.isatty():
            print(_BY_HAND.format(script=sys.argv[0]))
        else:
            # A debugger reads its commands from the terminal, if there is one, and not from among the views.
            with contextlib.suppress(OSError):
                sys.stdin = stack.enter_context(open("CONIN$" if os.name == "nt" else "/dev/tty"))
                stack.callback(setattr, sys, "stdin", questions)
        for line in questions:
            if line := line.lstrip("\ufeff").strip():
                print(json.dumps(_answer_line(one, line)), file=answers, flush=True)


def _answer_line(one: Callable[[View], int], line: str) -> list[int] | dict[str, str]:
    try:
        view = View.from_line(line)
        _situation.rules = view.rules
        dice = view.dice.copy()
        hold = one(view)
    except MemoryError:
        raise
    except Exception as error:
        if type(error).__module__ == "bdb":
            raise SystemExit(1) from None  # the debugger's quit
        text = describe(error)
        print(text)
        return {"error": text.partition("\n")[0]}
    return [face for i, face in enumerate(dice) if hold >> i & 1]
