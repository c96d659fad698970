"""Runs the dicearena program as the environment's referee. The Go package internal/play/gym documents the bytes."""

from __future__ import annotations

import contextlib
import importlib.metadata
import json
import os
import shutil
import struct
import subprocess
import sys
import threading
import weakref
from typing import IO, Any, cast

PROTOCOL = 1
_GREETING_SECONDS = 30
_INSTALL = "pip install the wheel for this system, or in a clone run go install ./cmd/dicearena"
_LENGTHS = struct.Struct("<II")


class ProgramError(RuntimeError):
    """The dicearena program is missing, is of another release, or could not go on."""


def find_program() -> str:
    """Give the path of the dicearena program: DICEARENA_BIN, or the one from this Python's wheel, or that on PATH."""
    named = os.environ.get("DICEARENA_BIN")
    if found := shutil.which(os.path.expanduser(named or _installed_program() or "dicearena")):
        return os.path.abspath(found)
    if named:
        raise ProgramError(f"DICEARENA_BIN is {named!r}, which is not a program; set it to the path of dicearena")
    raise ProgramError(
        f"the dicearena program is not on PATH; set DICEARENA_BIN to its path, or install it: {_INSTALL}"
    )


def _installed_program() -> str | None:
    # The installer's record tells where it is. This file's place does not: it may be the copy in a bot's folder.
    for distribution in importlib.metadata.distributions(name="dicearena"):
        for file in distribution.files or []:
            if file.name in ("dicearena", "dicearena.exe") and os.path.isfile(file.locate()):
                return str(file.locate())
    return None


def program_environment() -> dict[str, str]:
    """Give the variables with which the program runs bots on this Python, whether or not its environment is active."""
    return {**os.environ, "DICEARENA_PYTHON": os.environ.get("DICEARENA_PYTHON") or sys.executable}


class Program:
    """One run of `dicearena gym`. It ends when this is closed or collected, or when Python ends in any way."""

    def __init__(self) -> None:
        self._path = find_program()
        try:
            # In a session of its own it does not get the terminal's Ctrl-C, which is for the learner to handle.
            process = subprocess.Popen(
                [self._path, "gym"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=program_environment(),
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
            )
        except OSError as error:
            raise ProgramError(f"{self._path} cannot be run ({error.strerror}); install it: {_INSTALL}") from None
        self._process = process
        self._requests = cast(IO[bytes], process.stdin)
        self._replies = cast(IO[bytes], process.stdout)
        self.close = weakref.finalize(self, _end, process)
        _running.add(self)
        try:
            self._check_greeting()
        except BaseException:
            self.close()
            raise

    def _check_greeting(self) -> None:
        deadline = threading.Timer(_GREETING_SECONDS, self._process.kill)
        deadline.start()
        try:
            words = self._replies.readline(200).decode(errors="replace").split()
        finally:
            deadline.cancel()
            deadline.join()
        if len(words) < 3 or words[0] != "dicearena-gym":
            raise ProgramError(
                f"{self._path} is not dicearena, or is a release with no environment; "
                f"set DICEARENA_BIN to one that has it, or install one: {_INSTALL}"
            )
        if words[1] != str(PROTOCOL):
            raise ProgramError(
                f"{self._path} (version {words[2]}) speaks protocol {words[1]} of the environment, and the package in "
                f"{os.path.dirname(__file__)} speaks {PROTOCOL}; install both from the same release, "
                "or set DICEARENA_BIN to the program of the package's release"
            )

    def ask(self, note: dict[str, Any] | None, data: bytes = b"") -> tuple[dict[str, Any], bytes]:
        """Send a message and give the reply. Each is a JSON note and some data. Any failure ends the program."""
        try:
            text = json.dumps(note, default=os.fspath).encode() if note else b""
            with contextlib.suppress(BrokenPipeError):  # reading tells why
                self._requests.write(_LENGTHS.pack(len(text), len(data)) + text + data)
                self._requests.flush()
            text, data = map(self._read, _LENGTHS.unpack(self._read(_LENGTHS.size)))
            reply = json.loads(text) if text else {}
            if "error" in reply:
                raise (ValueError if reply["usage"] else ProgramError)(reply["error"])
        except BaseException:
            self.close()
            raise
        return reply, data

    def _read(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) < size:
            raise ProgramError(f"{self._path} ended with status {self._process.wait()}; reset() starts it again")
        return data

    def _disown(self) -> None:
        """Let go in a forked child, whose copy of the pipe would keep the program waiting."""
        if self.close.detach():
            with open(os.devnull, "wb") as nothing:
                os.dup2(nothing.fileno(), self._requests.fileno())
            self._process.returncode = 0


def _end(process: subprocess.Popen[bytes]) -> None:
    # The end of its input stops the program, and it stops the rivals.
    try:
        process.communicate(timeout=5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _disown_all() -> None:
    for program in _running:
        program._disown()


_running: weakref.WeakSet[Program] = weakref.WeakSet()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
