"""Finding the program, and leaving none of it running."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import python, write

import dicearena

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def children(pid: int) -> set[int]:
    found: set[int] = set()
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found.update(map(int, listing.read_text().split()))
    return found


def descendants(pid: int) -> set[int]:
    found = children(pid)
    return found.union(*map(descendants, found))


def running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def assert_all_end(pids: set[int]) -> None:
    assert len(pids) >= 2, "the program and a rival"
    deadline = time.monotonic() + 60
    while any(map(running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("imports", ["gymnasium, dicearena", "dicearena, gymnasium"])
def test_either_import_may_come_first(imports: str) -> None:
    python("-W", "error", "-c", f"import {imports}; gymnasium.make('dicearena/DicePoker-v0').reset()")


def test_a_missing_program_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DICEARENA_BIN", "/no/such/dicearena")
    with pytest.raises(dicearena.ProgramError, match="DICEARENA_BIN is '/no/such/dicearena'"):
        dicearena.DicePokerEnv()
    monkeypatch.delenv("DICEARENA_BIN")
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(dicearena.ProgramError, match=r"not on PATH.*DICEARENA_BIN.*go install"):
        dicearena.DicePokerEnv()


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("exit 2", "a release with no environment"),
        ("echo dicearena-gym 99 v9.0.0; cat", r"v9.0.0\) speaks protocol 99.*same release"),
    ],
)
def test_another_release_is_named(script: str, text: str, monkeypatch: pytest.MonkeyPatch) -> None:
    os.chmod(write("other", "#!/bin/sh\n" + script), 0o755)
    monkeypatch.setenv("DICEARENA_BIN", "./other")
    with pytest.raises(dicearena.ProgramError, match=text):
        dicearena.DicePokerEnv()


@linux_only
def test_closing_or_dropping_ends_every_process() -> None:
    env = dicearena.DicePokerEnv(rival="random")
    started = descendants(os.getpid())
    env.close()
    env.close()
    assert_all_end(started)
    env.reset()
    started = descendants(os.getpid())
    del env
    assert_all_end(started)


@linux_only
def test_reset_follows_the_programs_death() -> None:
    others = children(os.getpid())
    with dicearena.DicePokerEnv() as env:
        first = env.reset(seed=1)[0]
        (program,) = children(os.getpid()) - others
        os.kill(program, signal.SIGKILL)
        with pytest.raises(dicearena.ProgramError, match="ended with status -9"):
            env.step(0)
        assert (env.reset(seed=1)[0] == first).all()


@linux_only
def test_killing_python_ends_a_step_under_way() -> None:
    write(
        "hangs.py",
        """
        import sys, time
        for number, line in enumerate(sys.stdin):
            if number == 100:
                time.sleep(3600)
            print([], flush=True)
        """,
    )
    learner = """
import os, sys, dicearena
envs = dicearena.DicePokerVectorEnv(1000, rival="hangs.py", move_time=3600)
if forked := os.fork():
    print(forked, flush=True)
    envs.reset()
sys.stdin.read()
"""
    with subprocess.Popen([sys.executable, "-c", learner], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        forked = int(process.stdout.readline())
        started = descendants(process.pid) - {forked}
        process.kill()
        assert_all_end(started)
        assert running(forked)
