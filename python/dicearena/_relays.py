"""Answers the program's relays with a function of this process, in the thread that asked for the mark.

With one worker the program has one relay at a time, and ends it when a decision is late. So a new
relay, or the program's end, means that nobody waits any longer for the decision in hand.
"""

from __future__ import annotations

import contextlib
import ctypes
import queue
import secrets
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, cast

from . import _relay
from ._packed import Tables
from ._stdio import Answerer, Send, play_packed

_POLL_SECONDS = 0.02
_PASSWORD_SECONDS = 5


class _Abandoned(BaseException):
    """Is raised in a function whose decision is no longer awaited, since it may never end."""


class Relays:
    """Listens for relays until it is closed. Only this machine can connect, and only with the password."""

    def __init__(self, packed: Callable[[Tables], Answerer]) -> None:
        self._packed = packed
        self._password = secrets.token_hex(16).encode()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(_POLL_SECONDS)
        self._arrived: queue.SimpleQueue[socket.socket] = queue.SimpleQueue()
        self._thread = ctypes.c_ulong(threading.get_ident())
        self._lock = threading.Lock()
        self._deciding = False

    def close(self) -> None:
        self._listener.close()
        while not self._arrived.empty():
            self._arrived.get().close()

    def write_bot(self, folder: Path) -> None:
        """Make a new folder the bot that leads here."""
        folder.mkdir()
        shutil.copyfile(_relay.__file__, folder / "bot.py")
        port = self._listener.getsockname()[1]
        (folder / "address").write_text(f"{port} {self._password.decode()}")

    def answer(self, program: subprocess.Popen[bytes]) -> None:
        """Answer one relay after another until the program ends. If anything is raised, the program is ended first."""
        accepting = threading.Thread(target=self._accept, args=[program], daemon=True)
        try:
            accepting.start()
            while accepting.is_alive():
                with contextlib.suppress(queue.Empty, ConnectionError, _Abandoned):
                    self._answer_one(self._arrived.get(timeout=_POLL_SECONDS))
        finally:
            self._deciding = False
            program.terminate()
            program.wait()
            accepting.join()

    def _answer_one(self, relay: socket.socket) -> None:
        with relay, relay.makefile("rb") as questions, relay.makefile("wb") as answers:
            play_packed(self._abandonable, cast(BinaryIO, questions), cast(BinaryIO, answers))

    def _abandonable(self, tables: Tables) -> Answerer:
        answer_batch = self._packed(tables)

        def answer(data: bytes, size: int, send: Send) -> bytes:
            try:
                with self._lock:
                    self._deciding = True
                if not self._arrived.empty():
                    raise _Abandoned
                return answer_batch(data, size, send)
            finally:
                with self._lock:
                    self._deciding = False
                    self._raise_in_thread(None)

        return answer

    def _accept(self, program: subprocess.Popen[bytes]) -> None:
        while program.poll() is None:
            try:
                relay, _ = self._listener.accept()
            except socket.timeout:
                continue
            if not self._admit(relay):
                relay.close()
                continue
            with self._lock:  # so that the decision which is abandoned is not one for this relay
                self._arrived.put(relay)
                self._abandon()
        with self._lock:
            self._abandon()

    def _admit(self, relay: socket.socket) -> bool:
        try:
            relay.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            relay.settimeout(_PASSWORD_SECONDS)
            password = relay.recv(len(self._password))
            relay.settimeout(None)
        except OSError:
            return False
        return secrets.compare_digest(password, self._password)

    def _abandon(self) -> None:
        if self._deciding:
            self._deciding = False
            self._raise_in_thread(ctypes.py_object(_Abandoned))

    def _raise_in_thread(self, exception: object) -> None:
        """None withdraws an exception that the thread has not met yet."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(self._thread, exception)
