"""Where the package finds itself: in a bot that the arena plays, in a notebook, or in a script."""

import os
import sys

IN_ARENA = os.environ.pop("DICEARENA_PACKED", None) == "1"
"""The variable is removed so that a bot which this one starts answers it in lines."""

rules = os.environ.get("DICEARENA_RULES", "standard")
"""The rules in force. The arena names them before a bot starts, so they hold while it prepares its tables."""


def in_notebook() -> bool:
    """Report whether somebody runs this code in IPython, as Jupyter, Colab and VS Code do."""
    ipython = sys.modules.get("IPython")
    return not IN_ARENA and ipython is not None and ipython.get_ipython() is not None
