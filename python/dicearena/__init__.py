"""Dice Poker bots for Dice Arena, and a Gymnasium environment to train them in.

A bot is a function given to `serve`, or with numpy to `serve_batch`. It can search with `rank`,
`holds` and `outcomes`, and `mark` says how good it is. Importing this package
registers the environment ``dicearena/DicePoker-v0``, and loads neither numpy nor Gymnasium.
"""

import importlib
import sys
from typing import TYPE_CHECKING

if sys.version_info < (3, 9):  # noqa: UP036 - the arena offers the package to any Python
    raise ImportError("dicearena needs Python 3.9 or later, and " + sys.executable + " is older")

from ._register import register_environment
from ._serve import serve
from ._view import HANDS, Rival, View

if TYPE_CHECKING:
    from ._env import DicePokerEnv as DicePokerEnv
    from ._env import DicePokerVectorEnv as DicePokerVectorEnv
    from ._hands import Rank as Rank
    from ._hands import holds as holds
    from ._hands import outcomes as outcomes
    from ._hands import rank as rank
    from ._mark import mark as mark
    from ._program import ProgramError as ProgramError
    from ._program import find_program as find_program
    from ._result import Result as Result
    from ._serve_batch import serve_batch as serve_batch
    from ._views import Seats as Seats
    from ._views import Views as Views
    from ._views import actions_of as actions_of
    from ._views import holds_of as holds_of
else:
    # These are imported on first use, since they need numpy or would slow a bot's start.
    _MODULES = {
        "DicePokerEnv": "._env",
        "DicePokerVectorEnv": "._env",
        "Rank": "._hands",
        "holds": "._hands",
        "outcomes": "._hands",
        "rank": "._hands",
        "mark": "._mark",
        "ProgramError": "._program",
        "find_program": "._program",
        "Result": "._result",
        "serve_batch": "._serve_batch",
        "Seats": "._views",
        "Views": "._views",
        "actions_of": "._views",
        "holds_of": "._views",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(_MODULES[name], __name__), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})  # unittest reads every name here, so none may need numpy


__all__ = ["HANDS", "Rival", "View", "holds", "mark", "outcomes", "rank", "serve"]

register_environment()
