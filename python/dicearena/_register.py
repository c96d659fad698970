"""Registers the environment with Gymnasium, whichever of the two is imported first."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_environment() -> None:
    """Register now or when Gymnasium is imported. Importing it here would slow every bot's start."""
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _ImportWatcher())


def _register(gymnasium: ModuleType) -> None:
    entry_points = {"entry_point": "dicearena:DicePokerEnv"}
    # A Gymnasium that is too old must still be imported without an error. Making the environment says what to do.
    if hasattr(gymnasium, "make_vec"):
        entry_points["vector_entry_point"] = "dicearena:DicePokerVectorEnv"
    gymnasium.register("dicearena/DicePoker-v0", **entry_points)


class _ImportWatcher:
    """Lets the usual finders find Gymnasium, and registers once its module has run."""

    finding = False

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium" or self.finding:
            return None
        self.finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.finding = False
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_register(module: ModuleType) -> None:
                run(module)
                if module.__name__ == name:  # a loader may be shared with other modules
                    _register(module)

            loader.exec_module = run_and_register
        return spec
