"""Plays a function of one view."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from time import perf_counter

from ._faults import IllegalAnswer, packed_fault
from ._packed import Tables
from ._stdio import FLUSH_SECONDS, Answerer, Send, play
from ._view import View

_CURE = "return the faces to keep, such as [5, 5], or [] to roll all five"
_TAKEN = object()
_MOST_KEPT = 128
"""Answers kept for one hand. Those made of tensors hash by identity, so each is new."""


def serve(decide: Callable[[View], Iterable[int]]) -> None:
    """Play a bot until the arena ends it. `decide` returns the faces to keep; keeping all five stands.

    Prints go to standard error, and an exception forfeits one match. Run by hand, the program
    answers lines of the line protocol on standard input. In a notebook this returns at once.
    """

    def hold(view: View) -> int:
        dice = view.dice.copy()  # the function may change its view
        faces = _faces_of(decide(view))
        return _hold_of(dice, faces)

    play(packed_answerer(decide), hold)


def packed_answerer(decide: Callable[[View], Iterable[int]]) -> Callable[[Tables], Answerer]:
    """Give what answers packed views with a function, once the tables are known."""

    def packed(tables: Tables) -> Answerer:
        # The holds of the answers so far, by state. A hand has the same ones after any number of rolls.
        by_hand: list[dict[tuple[int, ...], int]] = [{} for _ in range(256)]
        holds = by_hand * 4

        def hold(state: int, answer: Iterable[int]) -> int:
            faces = tuple(answer) if type(answer) is list else _faces_of(answer)
            try:
                return holds[state][faces]
            except (KeyError, TypeError):
                pass
            found = _hold_of(tables.dice[state], faces)
            if len(holds[state]) < _MOST_KEPT:
                holds[state][faces] = found
            return found

        def answer(data: bytes, size: int, send: Send) -> bytes:
            answers = bytearray()
            due = perf_counter() + FLUSH_SECONDS
            for state, view in tables.unpack(data, size):
                try:
                    answers.append(hold(state, decide(view)))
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


def _faces_of(answer: Iterable[int]) -> tuple[int, ...]:
    """Give the faces that a function returned, or else raise `IllegalAnswer`."""
    if not isinstance(answer, Iterable) or isinstance(answer, (str, dict)):
        raise IllegalAnswer(f"it returned {answer!r:.200}; {_CURE}")
    return tuple(answer)


def _hold_of(dice: list[int], faces: tuple[int, ...]) -> int:
    """Give the hold that keeps one die for each face, or else raise `IllegalAnswer`."""
    left: list[object] = list(dice)
    hold = 0
    try:
        hash(faces)  # a list or an array is no face, whatever it equals
        for face in faces:
            at = left.index(face)
            hold |= 1 << at
            left[at] = _TAKEN
    except (TypeError, ValueError):
        raise IllegalAnswer(f"it returned {list(faces)!r:.200}, which is not among its dice; {_CURE}") from None
    return hold
