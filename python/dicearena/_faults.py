"""Says why a bot's function gave no hold."""

import os
import sys
import traceback

from ._packed import ILLEGAL, PANIC, failure

_PACKAGE = os.path.dirname(os.path.abspath(__file__)) + os.sep
_FRAMES_SHOWN = 6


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
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not _path(f).startswith(_PACKAGE)]
    if not frames:
        return summary
    folder = os.path.dirname(os.path.abspath(sys.argv[0])) + os.sep
    own = [f for f in frames if _path(f).startswith(folder) and "site-packages" not in _path(f).removeprefix(folder)]
    for frame in own:
        frame.filename = _path(frame).removeprefix(folder)
    shown = (own or frames)[-_FRAMES_SHOWN:]
    lines = [f"{summary} ({shown[-1].filename}:{shown[-1].lineno})", "Traceback (most recent call last):"]
    for frame in shown if shown[-1] is frames[-1] else [*shown, frames[-1]]:
        lines += [f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}', f"    {frame.line!s:.120}"]
    return "\n".join(line for line in lines if line.strip())


def _path(frame: traceback.FrameSummary) -> str:
    return frame.filename if frame.filename.startswith("<") else os.path.abspath(frame.filename)
