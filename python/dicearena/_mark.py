"""Marks a function of this process, by running the program's own `mark` command on a relay to it."""

from __future__ import annotations

import contextlib
import io
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

from . import _situation
from ._packed import Tables
from ._program import ProgramError, find_program, program_environment
from ._result import Record, Result, Unmarked
from ._serve import packed_answerer
from ._stdio import Answerer

_USAGE_STATUS = 2
_CHARACTERS_SHOWN = 2000
_QUIET_SECONDS = 15
_STILL_MARKING = "Still marking. A function that searches can take some minutes; functools.cache may shorten that.\n"


def mark(
    decide: Callable[[Any], Any],
    rules: str = "standard",
    *,
    points: float | None = None,
    pass_points: float | None = None,
    precision: float | None = None,
    move_time: float | None = None,
    seed: str | int = 1,
    batch: bool = False,
) -> Result:
    """Give a function that `serve` would take the verdict, the mark and the mistakes that ``dicearena mark`` gives.

    The function runs here and unconfined, so it may be a closure or belong to a notebook. An exception
    in it forfeits, and the result shows its traceback. The keywords are the command's flags, with
    `move_time` in seconds. With `batch`, the function is one for `serve_batch`.
    """
    if _situation.IN_ARENA:
        return Unmarked()
    if not callable(decide):
        raise TypeError(f"mark takes the function itself, as in dicearena.mark(choose), not {decide!r:.80}")
    settings = {
        "rules": rules,
        "points": points,
        "pass-points": pass_points,
        "precision": precision,
        "move-time": None if move_time is None else f"{move_time:f}s",
        "seed": seed,
    }
    flags = [f"--{name}={value}" for name, value in settings.items() if value is not None]
    report = _judge(_answerer(decide, batch), flags)
    result = Result(**vars(report.bots[0]), rules=report.rules, points=report.points)
    # The rest would describe the relay.
    result.bot = getattr(decide, "__name__", "the function")
    result.version = None
    for finding in result.faults + result.mistakes:
        finding.command = None
    return result


def _answerer(decide: Callable[[Any], Any], batch: bool) -> Callable[[Tables], Answerer]:
    if not batch:
        return packed_answerer(decide)
    from . import _serve_batch  # which needs numpy

    return _serve_batch.packed_answerer(decide)


def _judge(packed: Callable[[Tables], Answerer], flags: list[str]) -> Any:
    """Give the command's JSON."""
    from ._relays import Relays  # which a bot has no need to load

    command = [find_program(), "mark", "./relay", "--format=json", "--workers=1", "--sandbox=off", *flags]
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dicearena-mark-")))
        relays = stack.enter_context(contextlib.closing(Relays(packed)))
        relays.write_bot(folder / "relay")
        stack.callback(setattr, _situation, "rules", _situation.rules)
        notice = threading.Timer(_QUIET_SECONDS, sys.stderr.write, [_STILL_MARKING])
        stack.callback(notice.cancel)
        notice.start()
        stack.enter_context(contextlib.redirect_stdout(_FirstPrints(sys.stdout)))
        stack.enter_context(contextlib.redirect_stderr(_FirstPrints(sys.stderr)))
        program = _start(command, folder)
        relays.answer(program)
        printed = (folder / "out").read_bytes()
        complaint = (folder / "errors").read_text("utf-8", "replace")
    if printed:
        return json.loads(printed, object_hook=lambda fields: Record(**fields))
    complaint = complaint.rpartition("dicearena: ")[2].partition("\n")[0]
    if program.returncode == _USAGE_STATUS:
        raise ValueError(complaint.rpartition('" flag: ')[2])
    raise ProgramError(f"{command[0]} ended with status {program.returncode}, and gave no mark: {complaint}")


def _start(command: list[str], folder: Path) -> subprocess.Popen[bytes]:
    # The cache is a new one, since answers that are kept there would be taken for those of the next function.
    environment = {**program_environment(), "DICEARENA_CACHE": str(folder / "cache")}
    with open(folder / "out", "wb") as out, open(folder / "errors", "wb") as errors:
        return subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=errors
        )


class _FirstPrints(io.TextIOBase):
    """Passes on the start of what a function prints. All of its 100,000 decisions would stall a notebook."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._room = _CHARACTERS_SHOWN

    def write(self, text: str) -> int:
        if self._room > 0:
            self._stream.write(text[: self._room])
            self._room -= len(text)
            if self._room <= 0:
                self._stream.write("\n(Further prints are not shown while the function is marked.)\n")
        return len(text)
