"""Installs this system's wheel into a new virtual environment, and uses it as a student and a teacher would.

    python e2e/authoring/wheel_steps.py DIST [STEP...]

DIST is the folder that scripts/release filled. This Python needs pip, numpy and Gymnasium, and Go must be
on PATH. The environment is never activated, and only the step of the Go bot sees that PATH.
The steps work in a temporary folder, or in the empty one that WHEEL_STEPS_HOME names.

The same steps run on every system: in the tests, under Wine, and in .github/workflows/wheels.yml.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
import urllib.request
import venv
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

WINDOWS = sys.platform == "win32"
PATIENCE = 900  # seconds, which only turn a hang into a failure
UNHURRIED = ["--move-time", "1m", "--start-time", "1m"]
SOLITAIRE = "pointy,players=1"  # which has few positions to ask a bot about

PAIRS = """
import dicearena
import only_here  # a library of the virtual environment

dicearena.serve(lambda view: [face for face in view.dice if view.dice.count(face) > 1])
"""


class User:
    """A user with an empty folder, and a wheel in a virtual environment beside it."""

    def __init__(self, home: Path, dist: Path) -> None:
        self.folder = home / "work"
        self.folder.mkdir(parents=True)
        self.temporary = home / "temp"
        self.temporary.mkdir()
        self.venv = home / "venv"
        self.scripts = self.venv / ("Scripts" if WINDOWS else "bin")
        self.python = self.scripts / ("python.exe" if WINDOWS else "python")
        self.program = self.scripts / ("dicearena.exe" if WINDOWS else "dicearena")

        ours = ("DICEARENA_", "PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_VERSION")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env["DICEARENA_CACHE"] = str(home / "cache")
        self.env["PYTHONUTF8"] = "1"
        self.env["TMP"] = str(self.temporary)
        self.env["PATH"] = str(home / "nothing")
        if WINDOWS:  # conda's numpy finds its libraries by PATH
            self.env["PATH"] = rf"{os.environ['SYSTEMROOT']}\System32;{sys.base_prefix}\Library\bin"

        venv.create(self.venv, symlinks=not WINDOWS)
        libraries = Path(sysconfig.get_path("purelib", "nt" if WINDOWS else "posix_prefix", {"base": str(self.venv)}))
        (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))  # so that nothing is downloaded
        (libraries / "only_here.py").touch()
        offline = ["--no-index", "--no-compile", "--no-cache-dir", "--disable-pip-version-check"]
        self.run(self.python, "-m", "pip", "install", *offline, "--find-links", dist, "dicearena[gymnasium]")

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def attempt(self, command: str | list[str], **env: str) -> subprocess.CompletedProcess[str]:
        """Run a command, with some more variables. One that is a single text goes to the system's shell."""
        return subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=self.folder,
            env={**self.env, **env},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )

    def run(self, *words: str | Path, status: int = 0, **env: str) -> str:
        """Give what a command prints, which must end with this status."""
        done = self.attempt([str(word) for word in words], **env)
        assert done.returncode == status, f"{words} gave status {done.returncode}:\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def arena(self, *words: str, **env: str) -> Any:
        """Give the JSON of one of the program's commands."""
        return json.loads(self.run(self.program, *words, "--format", "json", status=0, **env))

    def plays(self, *arguments: str, **env: str) -> list[str]:
        """Play a short tournament in which nobody may fail, and give its bots."""
        result = self.arena("run", *arguments, "--matches", "10", *UNHURRIED, **env)
        assert (result["faults"], result["disqualified"]) == ([], []), result
        return sorted(standing["bot"] for standing in result["standings"])


def command(user: User) -> None:
    version = user.run(user.program, "version")
    assert version.startswith("dicearena "), version
    assert user.run(user.python, "-m", "dicearena", "version") == version
    user.run(user.python, "-m", "dicearena", "no-such-command", status=2)


def choice_of_python(user: User) -> None:
    user.write("pairs.py", PAIRS)
    ask = [str(user.program), "advise", "23455", "--bot", "pairs.py", *UNHURRIED]
    other = os.path.dirname(sys.executable)
    user.run(*ask, VIRTUAL_ENV=sys.prefix, PATH=other)
    # Once the program is the command on PATH, it is the activated environment that counts.
    activated = user.attempt(ask, VIRTUAL_ENV=sys.prefix, PATH=f"{other}{os.pathsep}{user.scripts}")
    assert "No module named 'only_here'" in activated.stderr, activated
    wrong = user.attempt(ask, DICEARENA_PYTHON="no-such-python")
    assert wrong.returncode == 1 and "DICEARENA_PYTHON" in wrong.stderr, wrong


def new_and_check(user: User) -> None:
    said = user.run(user.python, "-m", "dicearena", "new", "mybot")
    assert os.path.join("mybot", "bot.py") in said and "python -m dicearena" in said, said
    assert user.arena("check", "mybot", "--rules", SOLITAIRE, *UNHURRIED)["ok"]
    # In its folder, Python finds the bot's copy of the package before the installed one.
    inside = user.attempt(f'cd mybot && "{user.python}" -m dicearena compare . stand --start-time 1m')
    assert "mybot is stronger" in inside.stdout, inside


def compare(user: User) -> None:
    user.write("pairs.py", PAIRS)
    result = user.arena("compare", "pairs.py", "--seed", "1", *UNHURRIED)
    # The dice of a seed are the same on every system.
    assert (result["verdict"], result["matches"], result["wins"]) == ("stronger", 1024, 584), result


def mark(user: User) -> None:
    user.write("handed in/ana/bot.py", PAIRS)
    user.write("handed in/ana/data/notes.txt", "no part of its play")
    (ana,) = user.arena("mark", "--entries", "handed in", "--sandbox", "auto", *UNHURRIED)["bots"]
    assert (ana["status"], ana["exact"], round(ana["mark"], 1)) == ("rated", True, 79.2), ana
    assert ana["version"].startswith("50179fc01cdf"), ana


def mark_function(user: User) -> None:
    pairs = "lambda view: [face for face in view.dice if view.dice.count(face) > 1]"
    script = f"import dicearena; print(round(dicearena.mark({pairs}, {SOLITAIRE!r}, move_time=60).mark, 1))"
    assert user.run(user.python, "-c", script).strip() == "90.8"


def notebook(user: User) -> None:
    user.run(user.program, "new", "cells", "--lang", "notebook")
    assert user.plays("cells", "stand") == ["cells", "reference", "stand"]


def names_that_differ_by_case(user: User) -> None:
    with zipfile.ZipFile(user.folder / "both.zip", "w") as archive:
        archive.writestr("bot.py", "assert open('a.txt').read() == 'small'" + PAIRS)
        archive.writestr("a.txt", "small")
        archive.writestr("A.txt", "capital")
    asked = user.attempt([str(user.program), "advise", "23455", "--bot", "both.zip", *UNHURRIED])
    if (user.folder / "BOTH.ZIP").exists():
        assert "takes for one file" in asked.stderr, asked
    else:
        assert asked.returncode == 0, asked


def run(user: User) -> None:
    # Each process must start in a copy of its own, where it may write, and find its Python first on PATH.
    tidy = """
import os, shutil, sys
assert open("data/table.txt").read() == "as handed in"
open("data/table.txt", "w").write("changed")
assert os.path.dirname(shutil.which("python") or sys.executable) == os.path.dirname(sys.executable)
assert all(map(os.path.isabs, os.environ["PATH"].split(os.pathsep))) and os.environ["PATH"].startswith(sys.prefix)
"""
    user.write("tidy/bot.py", tidy + PAIRS)
    user.write("tidy/data/table.txt", "as handed in")
    for _ in range(2):
        assert user.plays("tidy", "stand") == ["reference", "stand", "tidy"]
    by_wildcard = user.attempt(f'"{user.program}" run ti* stand --matches 2 --start-time 1m')
    assert "tidy" in by_wildcard.stdout, by_wildcard
    if WINDOWS:  # elsewhere they may be in /tmp, among other people's
        assert not list(user.temporary.glob("dicearena-*")), "scratch folders are left"


def printed_command(user: User) -> None:
    user.write("Ana's bot & co.py", "import dicearena\ndicearena.serve(lambda view: 1 // (sum(view.dice) % 2) * [])")
    report = user.run(user.program, "compare", "Ana's bot & co.py", "--seed", "1", *UNHURRIED)
    printed = re.findall(r"dicearena advise --view .*", report)[0]
    shells: list[str | list[str]] = [printed]
    powershell = shutil.which("pwsh")
    if WINDOWS and powershell:
        user.write("printed.ps1", printed)
        shells.append([powershell, "-NoProfile", "-File", "printed.ps1"])
    for typed in shells:
        again = user.attempt(typed, PATH=str(user.scripts))
        assert "ZeroDivisionError" in again.stdout + again.stderr, again


def confinement(user: User) -> None:
    snoop = f"""
import subprocess, sys
for attempt in (
    lambda: open({str(user.program)!r}, "rb"),
    lambda: subprocess.run([{str(user.program)!r}, "version"], check=True),
    lambda: subprocess.run([sys.executable, "-m", "dicearena", "version"], check=True),
):
    try:
        attempt()
    except (PermissionError, subprocess.CalledProcessError):
        continue
    sys.exit("it reached the program")
"""
    user.write("snoops/snoop.py", snoop + PAIRS)
    unconfined = user.attempt([str(user.program), "check", "snoops/snoop.py", "--sandbox", "off", *UNHURRIED])
    assert "it reached the program" in unconfined.stdout, unconfined
    required = user.attempt([str(user.program), "advise", "23455", "--bot", "stand", "--sandbox", "require"])
    if required.returncode == 0:
        assert user.plays("--entries", "snoops", "stand") == ["reference", "snoop", "stand"]
    else:
        refused = user.attempt([str(user.program), "run", "--entries", "snoops"])
        assert refused.returncode != 0 and "--sandbox auto" in refused.stderr, refused


def environment(user: User) -> None:
    in_batches = "import dicearena, only_here\ndicearena.serve_batch(lambda views: views.dice > 4)"
    user.write("rival.py", in_batches)
    learner = """
import dicearena, gymnasium
env = gymnasium.make("dicearena/DicePoker-v0", rival="rival.py", move_time=60)
env.reset(seed=1)
over = False
while not over:
    _, reward, over, _, _ = env.step(0)
env.close()
print(abs(reward))
"""
    assert float(user.run(user.python, "-c", learner)) == 1


def contest(user: User) -> None:
    user.write("class/ana/bot.py", PAIRS)
    trusted = ["--sandbox", "auto"]
    terms = ["--rules", SOLITAIRE, "--deadline", "2099-05-14 17:00 Europe/Berlin"]
    user.arena("contest", "new", "spring", *terms, *UNHURRIED, *trusted)
    user.arena("contest", "add", "spring", "--entries", "class")
    (invitation,) = user.arena("contest", "invite", "spring", "Zoë")["invitations"]

    serve = [str(user.program), "serve", "--contest", "spring", "--addr", "127.0.0.1:0", *trusted]
    with subprocess.Popen(serve, cwd=user.folder, env=user.env, stdout=subprocess.PIPE, encoding="utf-8") as server:
        watchdog = threading.Timer(PATIENCE, server.kill)
        watchdog.start()
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            assert "spring" in fetch(address + "/contests/spring")
            link = address + invitation["path"]
            assert "Zoë" in fetch(link)
            trial = json.loads(fetch(link + "/try", upload=fetch(link + "/starter"), accept="application/json"))
            assert trial["status"] == "rated", trial
            assert "Entered" in fetch(link, upload=PAIRS)
            while statuses(user.arena("contest", "show", "spring")) != {"ana": "rated", "Zoë": "rated"}:
                assert server.poll() is None, user.arena("contest", "show", "spring")
                time.sleep(0.5)
        finally:
            watchdog.cancel()
            server.kill()

    final = user.arena("contest", "close", "spring", "--now")
    assert final["closed"] and statuses(final) == {"ana": "rated", "Zoë": "rated"}, final
    for _ in range(2):  # the second replaces the first
        user.run(user.program, "contest", "report", "spring", "marks")
    assert "Zoë" in (user.folder / "marks/grades.csv").read_text(encoding="utf-8")


def statuses(state: Any) -> dict[str, str]:
    return {entrant["bot"]: entrant["status"] for entrant in state["entrants"]}


def fetch(url: str, upload: str | None = None, accept: str = "*/*") -> str:
    request = urllib.request.Request(url, headers={"Accept": accept})
    if upload:
        part = 'Content-Disposition: form-data; name="bot"; filename="bot.py"'
        request.data = f"--edge\r\n{part}\r\n\r\n{upload}\r\n--edge--\r\n".encode()
        request.add_header("Content-Type", "multipart/form-data; boundary=edge")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=PATIENCE) as response:
        return str(response.read().decode())


def go_bot(user: User) -> None:
    path = os.environ["PATH"]
    said = user.run(user.program, "new", "gobot", PATH=path)
    assert "main.go" in said, said
    assert user.plays("gobot", "stand", PATH=path) == ["gobot", "reference", "stand"]


STEPS: list[Callable[[User], None]] = [
    command,
    choice_of_python,
    new_and_check,
    compare,
    mark,
    mark_function,
    notebook,
    names_that_differ_by_case,
    run,
    printed_command,
    confinement,
    environment,
    contest,
    go_bot,
]


def main(dist: str, *names: str) -> None:
    by_name = {step.__name__: step for step in STEPS}
    # Windows frees a killed process's files a moment late.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = os.environ.get("WHEEL_STEPS_HOME", temporary)
        user = User(Path(home).resolve() / "Zoë's files", Path(dist).resolve())
        for name in names or by_name:
            started = time.monotonic()
            by_name[name](user)
            print(f"ok  {name}  {time.monotonic() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
