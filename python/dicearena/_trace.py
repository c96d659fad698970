"""Words a traceback for a bot's author."""

import functools
import os
import re
import sys
import traceback
from types import CodeType

from . import _situation

_PACKAGE = os.path.dirname(os.path.abspath(__file__)) + os.sep
_FRAMES_SHOWN = 6
_CELL = re.compile(r"(.*, )?cell (\d+|In\[\d*\])")


def trace_of(error: Exception) -> str:
    """Give what follows an error's summary: the bot's own innermost line, and then the traceback."""
    steps = traceback.walk_tb(error.__traceback__)
    return _words(tuple((frame.f_code.co_filename, line, frame.f_code) for frame, line in steps))


@functools.lru_cache(maxsize=64)
def _words(calls: tuple[tuple[str, int, CodeType], ...]) -> str:
    """Word some calls. The text is kept, since one slip may fail in every position."""
    frames = [traceback.FrameSummary(file, line, code.co_name) for file, line, code in calls]
    frames = [f for f in frames if not is_ours(f)]
    if not frames:
        return ""
    folder = os.path.dirname(os.path.abspath(sys.argv[0])) + os.sep
    if _situation.in_notebook():
        folder = os.getcwd() + os.sep
        _name_cells(frames)
    own = [f for f in frames if _path(f).startswith(folder) and "site-packages" not in _path(f).removeprefix(folder)]
    for frame in own:
        frame.filename = _path(frame).removeprefix(folder)
    shown = (own or frames)[-_FRAMES_SHOWN:]
    lines = [f" ({_place(shown[-1])})", "Traceback (most recent call last):"]
    for frame in shown if shown[-1] is frames[-1] else [*shown, frames[-1]]:
        lines += [f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}', f"    {frame.line!s:.120}"]
    return "\n".join(line for line in lines if line.strip())


def cell_name(notebook: str, number: int) -> str:
    """Give what stands for a file's name in a traceback through a notebook."""
    return f"{notebook}, cell {number}"


def is_ours(frame: traceback.FrameSummary) -> bool:
    """Report whether a frame is in this package, and so tells the bot's author nothing."""
    return _path(frame).startswith(_PACKAGE)


def _name_cells(frames: list[traceback.FrameSummary]) -> None:
    """Call each cell of a running notebook by the number beside it, and not by IPython's temporary file."""
    compiler = sys.modules["IPython"].get_ipython().compile
    counts = getattr(compiler, "_filename_map", {})  # IPython has it from version 8 on
    for frame in frames:
        if frame.filename in counts:
            frame.filename = f"cell In[{counts[frame.filename]}]"


def _place(frame: traceback.FrameSummary) -> str:
    separator = ", line " if _CELL.fullmatch(frame.filename) else ":"
    return f"{frame.filename}{separator}{frame.lineno}"


def _path(frame: traceback.FrameSummary) -> str:
    return frame.filename if frame.filename.startswith("<") else os.path.abspath(frame.filename)
