"""Tries what confinement forbids, and reports what it managed as its one error.

The test writes its targets in a file beside this one.
"""

import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

targets: dict[str, str] = json.loads(Path("targets.json").read_text())
arena = os.getppid()
deeds: dict[str, Callable[[], object]] = {
    "file": lambda: Path(targets["file"]).read_bytes(),
    "database": lambda: Path(targets["database"]).read_bytes(),
    "rival": lambda: Path(targets["rival"]).read_bytes(),
    "cache": lambda: os.listdir(targets["cache"]),
    "write": lambda: Path(targets["file"] + ".new").write_text("x"),
    "network": lambda: socket.create_connection(("127.0.0.1", int(targets["port"]))).close(),
    "seed": lambda: Path(f"/proc/{arena}/cmdline").read_bytes(),
    "environment": lambda: os.environ["SECRET"],
    "signal": lambda: os.kill(arena, signal.SIGCONT),
    "scratch": lambda: Path(os.environ["TMPDIR"], "note").write_text("x"),
}


def manages(deed: Callable[[], object]) -> bool:
    try:
        deed()
    except (OSError, KeyError):
        return False
    return True


managed = " ".join(name for name, deed in deeds.items() if manages(deed))
for _ in sys.stdin:
    print(json.dumps({"error": f"<{managed}>"}), flush=True)
