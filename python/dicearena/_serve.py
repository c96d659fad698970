"""Plays a function of one view."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from time import perf_counter

from ._faults import IllegalAnswer, packed_fault
from ._packed import Tables
from ._stdio import FLUSH_SECONDS, Answerer, Send, play
from ._view import View

_CURE = "return the faces to keep, such as [5, 5], or [] to roll all five"


def serve(decide: Callable[[View], Iterable[int]]) -> None:
    """Play a bot until the arena ends it. `decide` returns the faces to keep; keeping all five stands.

    Prints go to standard error, and an exception forfeits one match. Run by hand, the program
    answers lines of the line protocol on standard input. In a notebook this returns at once.
    """
    play(packed_answerer(decide), _checking(decide))


def packed_answerer(decide: Callable[[View], Iterable[int]]) -> Callable[[Tables], Answerer]:
    """Give what answers packed views with a function, once the tables are known."""
    hold = _checking(decide)

    def packed(tables: Tables) -> Answerer:
        def answer(data: bytes, size: int, send: Send) -> bytes:
            answers = bytearray()
            due = perf_counter() + FLUSH_SECONDS
            for view in tables.unpack(data, size):
                try:
                    answers.append(hold(view))
                except MemoryError:
                    raise  # only a new process gets the memory back
                except Exception as error:
                    answers += packed_fault(error)
                if perf_counter() > due:
                    send(bytes(answers))
                    answers.clear()
                    due = perf_counter() + FLUSH_SECONDS
            return bytes(answers)

        return answer

    return packed


def _checking(decide: Callable[[View], Iterable[int]]) -> Callable[[View], int]:
    """Give a function whose answer is a hold, or else `IllegalAnswer`."""

    def hold(view: View) -> int:
        dice = tuple(view.dice)  # the function may change its view
        answer = decide(view)
        if type(answer) is not list and (not isinstance(answer, Iterable) or isinstance(answer, (str, dict))):
            raise IllegalAnswer(f"it returned {answer!r:.200}; {_CURE}")
        faces = tuple(answer)
        try:
            return _hold_of(dice, faces)
        except (TypeError, ValueError):
            raise IllegalAnswer(f"it returned {list(faces)!r:.200}, which is not among its dice; {_CURE}") from None

    return hold


@lru_cache(maxsize=1 << 15)
def _hold_of(dice: tuple[int, ...], faces: tuple[int, ...]) -> int:
    """Give the hold that keeps one die for each face. A face that runs out is a ValueError."""
    left: list[int | None] = list(dice)
    hold = 0
    for face in faces:
        if face is None:
            raise ValueError(face)
        at = left.index(face)
        hold |= 1 << at
        left[at] = None
    return hold
