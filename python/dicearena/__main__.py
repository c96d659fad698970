"""`python -m dicearena` is the dicearena command, with this Python to run the bots."""

import os
import signal
import subprocess
import sys

from ._program import ProgramError, find_program, program_environment


def main() -> None:
    command = [find_program(), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches both, and the program needs time to save its work.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command, env=program_environment()))
    else:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which the program would inherit
        os.execve(command[0], command, program_environment())


if __name__ == "__main__":
    try:
        main()
    except (ProgramError, OSError) as error:
        sys.exit(f"dicearena: {error}")
