"""Turns a notebook's cell into plain Python, by leaving out what only IPython reads. Lines keep their numbers."""

import io
import re
import textwrap
import tokenize

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)")
_RUNS_ITS_CELL = ("time", "capture", "prun")

_BARE_COMMAND = re.compile(r"(pip|conda|mamba|cd|ls|pwd|cat|whos?|history|matplotlib)( +(?![-/]+=)[\w./~-].*)?")
"""IPython takes a cell of one such line for a magic, without its %."""

_TIMED = re.compile(r"^(\s*(?:[\w, ]+=\s*)?)%time\s+")
_MAGIC = re.compile(r"\s*([\w., ]+=\s*)?[%!]|\s*\?|\s*[\w.*]+\?+\s*$")
"""Matches a shell line or a magic, whose result may be assigned, and a call for help."""


def plain_python(cell: str) -> str:
    """Give the code of a cell. That of a timed line or cell stays, since later cells may use what it makes."""
    cell = cell.replace("\r\n", "\n")
    magic = _CELL_MAGIC.match(cell)
    if magic and magic[1] not in _RUNS_ITS_CELL:
        return ""
    if _BARE_COMMAND.fullmatch(cell.strip()):
        return ""
    if magic:
        cell = cell.replace(magic[0], magic[0].replace("%%", "# "), 1)
    plain: list[str] = []
    lines = iter(cell.split("\n"))
    for line in lines:
        if _MAGIC.match(line) and _ends_a_statement(plain):
            line = _TIMED.sub(r"\1", line)
            if _MAGIC.match(line):
                indent = line.removesuffix(line.lstrip())
                plain.append(indent + "pass")  # it may be all that a block holds
                while line.endswith("\\"):
                    line = next(lines, "")
                    plain.append("")
                continue
        plain.append(line)
    code = "\n".join(plain)
    is_indented = code.lstrip("\n").startswith((" ", "\t"))
    return textwrap.dedent(code) if is_indented else code


def _ends_a_statement(lines: list[str]) -> bool:
    """Report whether some lines leave no string, bracket or backslash open."""
    text = io.StringIO("".join(line + "\n" for line in lines))
    try:
        list(tokenize.generate_tokens(text.readline))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
