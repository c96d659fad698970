"""Plays a function of many views."""

from collections.abc import Callable
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._faults import IllegalAnswer, describe, packed_fault
from ._packed import Tables
from ._stdio import FLUSH_SECONDS, Answerer, Send, play
from ._views import Unpacker, Views, actions_of


def serve_batch(decide: Callable[[Views], ArrayLike]) -> None:
    """Play a bot until the arena ends it. `decide` returns (n, 5) booleans: which dice to hold.

    After an exception or a wrong shape it is called with each half of the views, and so on, and
    only a view that fails alone forfeits its match. Otherwise it is as `serve`.
    """
    play(packed_answerer(decide), lambda view: int(_actions(decide, Views.of([view]))[0]))


def packed_answerer(decide: Callable[[Views], ArrayLike]) -> Callable[[Tables], Answerer]:
    """Give what answers packed views with a function, once the tables are known."""

    def packed(tables: Tables) -> Answerer:
        unpacker = Unpacker(tables)

        def answer(data: bytes, size: int, send: Send) -> bytes:
            answers = b""
            due = perf_counter() + FLUSH_SECONDS
            parts = [data]  # the next is last
            unexplained = None
            while parts:
                part = parts.pop()
                try:
                    answers += _actions(decide, unpacker.unpack(part, size)).tobytes()
                except Exception as error:
                    half = len(part) // size // 2 * size
                    if half:
                        parts += part[half:], part[:half]
                        unexplained = error if part is data else unexplained
                    elif isinstance(error, MemoryError):
                        raise  # only a new process gets the memory back
                    else:
                        answers += packed_fault(error)
                        unexplained = None
                if parts and perf_counter() > due:
                    send(answers)
                    answers = b""
                    due = perf_counter() + FLUSH_SECONDS
            if unexplained:
                print(f"A batch failed though none of its views fails alone, which is slow: {describe(unexplained)}")
            return answers

        return answer

    return packed


def _actions(decide: Callable[[Views], ArrayLike], views: Views) -> NDArray[np.uint8]:
    return actions_of(_checked(decide(views), len(views)))


def _checked(answer: ArrayLike, count: int) -> NDArray[np.bool_]:
    cure = f"return booleans of shape ({count}, 5), which say for each view which dice to hold"
    try:
        holds = np.asarray(answer)
    except ValueError:
        raise IllegalAnswer(f"it returned rows of unequal length; {cure}") from None
    if holds.shape != (count, 5):
        found = f"an array of shape {holds.shape}" if holds.ndim else f"{answer!r:.200}"
        raise IllegalAnswer(f"it returned {found}; {cure}")
    if holds.dtype != np.bool_ and not ((holds == 0) | (holds == 1)).all():
        raise IllegalAnswer(f"it returned {holds.tolist()!r:.200}; {cure}")
    return holds.astype(np.bool_, copy=False)
