"""Plays a notebook as a bot. The arena runs: python -m dicearena._notebook bot.ipynb OPTION..."""

from __future__ import annotations

import ast
import builtins
import codeop
import json
import linecache
import os
import sys
import traceback
import types
from collections.abc import Iterator
from typing import cast

from . import _situation, _stdio
from ._magics import plain_python
from ._result import NoMark
from ._trace import cell_name, is_ours


def main() -> None:
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(path)
    if _situation.IN_ARENA:
        _stdio.take_streams()  # or what an early cell prints might be taken for an answer
    vars(builtins)["display"] = _display
    session = _Session()
    try:
        for name, statement in _statements(path):
            session.run(name, statement)
            if _stdio.has_played:
                return
    except Exception as error:
        _print_error(error)
        sys.exit(1)
    print("Every cell has run, and none has called dicearena.serve.", file=sys.stderr)


def _statements(path: str) -> Iterator[tuple[str, ast.stmt]]:
    """Give each statement with its cell's name. A cell is not read until those before it have run."""
    with open(path, encoding="utf-8") as file:
        cells = json.load(file)["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] != "code":
            continue
        name = cell_name(os.path.basename(path), number)
        code = plain_python("".join(cell["source"]))
        linecache.cache[name] = (len(code), None, [line + "\n" for line in code.split("\n")], name)
        tree = compile(code, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)  # ast.parse would show in a traceback
        for statement in cast(ast.Module, tree).body:
            yield name, statement


class _Session:
    """Runs statements in one namespace, and passes over those that need a mark, which a bot cannot have.

    What such a statement would have assigned is removed, so that a bot which is tuned
    by its marks fails, and does not play on with an earlier value.
    """

    def __init__(self) -> None:
        self._runner = sys.modules["__main__"]  # which must outlast its place there
        self._module = types.ModuleType("__main__")
        sys.modules["__main__"] = self._module
        self._compile = codeop.Compile()  # it remembers what is imported from __future__
        self._removed: set[str] = set()

    def run(self, cell: str, statement: ast.stmt) -> None:
        code = self._compile(ast.Module([statement], []), cell, "exec")  # type: ignore[arg-type]
        try:
            exec(code, vars(self._module))
        except (NoMark, NameError) as error:
            is_removed = any(f"name {name!r} " in str(error) for name in self._removed)
            if isinstance(error, NameError) and not is_removed:
                raise
            print(f"{cell}, line {statement.lineno} is passed over: it needs a mark, and a bot cannot mark itself.")
            self._remove_targets(statement)

    def _remove_targets(self, statement: ast.stmt) -> None:
        for name in _targets(statement):
            self._removed.add(name)
            vars(self._module).pop(name, None)


def _targets(node: ast.AST) -> Iterator[str]:
    """Give the variables that a statement assigns, or assigns a part of."""
    if isinstance(node, (ast.comprehension, ast.FunctionDef)):
        return
    if isinstance(getattr(node, "ctx", None), ast.Store):
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id
    for child in ast.iter_child_nodes(node):
        yield from _targets(child)


def _display(*values: object, **_: object) -> None:
    """Stand in for the function that IPython gives every notebook."""
    print(*values, sep="\n")


def _print_error(error: Exception) -> None:
    report = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if not is_ours(frame) and frame.filename != codeop.__file__]
    report.stack[:] = frames
    print("".join(report.format()), end="", file=sys.stderr)


if __name__ == "__main__":
    main()
