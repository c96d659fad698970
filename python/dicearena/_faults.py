"""Says why a bot's function gave no hold."""

import functools
from collections.abc import Callable

from ._packed import ILLEGAL, PANIC, failure


class IllegalAnswer(Exception):
    """The function returned something that is not a hold."""


def packed_fault(error: Exception) -> bytes:
    """Give the packed answer that reports an error."""
    return failure(ILLEGAL if isinstance(error, IllegalAnswer) else PANIC, describe(error))


def describe(error: Exception) -> str:
    """Give a line that names the bot's own innermost line, and then the traceback."""
    if isinstance(error, IllegalAnswer):
        return str(error)
    summary = f"{type(error).__name__}: {error!s:.300}".removesuffix(": ")
    return summary + _tracer()(error)


@functools.cache
def _tracer() -> Callable[[Exception], str]:
    """Import at the first fault what would slow every bot's start."""
    from ._trace import trace_of

    return trace_of
