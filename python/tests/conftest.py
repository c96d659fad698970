"""The tests run the real program: the one at DICEARENA_BIN, or else one built from this checkout."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

PROJECT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def program(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    folder = tmp_path_factory.mktemp("program")
    with pytest.MonkeyPatch.context() as patch:
        if "DICEARENA_BIN" not in os.environ:
            build = ["go", "build", "-ldflags=-s -w", "-o", str(folder), "./cmd/dicearena"]
            subprocess.run(build, cwd=PROJECT.parent, check=True)
            patch.setenv("DICEARENA_BIN", str(folder / "dicearena"))
        patch.setenv("DICEARENA_CACHE", str(folder / "cache"))
        patch.delenv("DICEARENA_DB", raising=False)
        patch.setenv("PYTHONPATH", str(PROJECT))  # which the arena does not pass on to bots
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        yield


@pytest.fixture(autouse=True, scope="session")
def interruptible() -> None:
    """A shell starts a background job with SIGINT ignored, and Python then raises no KeyboardInterrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def write(name: str, text: str) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text).lstrip())
    return name


def arena(*args: str) -> Any:
    """Run a command, and give its JSON."""
    done = subprocess.run([os.environ["DICEARENA_BIN"], *args, "--format", "json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def python(*args: str, stdin: str = "") -> "subprocess.CompletedProcess[str]":
    done = subprocess.run([sys.executable, *args], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done
