"""The result of `mark`, and how it shows in a terminal and in a notebook."""

from __future__ import annotations

import html
import textwrap
from types import SimpleNamespace
from typing import Any, Literal, NoReturn

_MISTAKES_SHOWN = 3
_FAULTS_SHOWN = 3
_WIDTH = 100


class Record(SimpleNamespace):
    """An object of the program's JSON, whose fields are read as ``record.name`` or ``record["name"]``."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


class Result(Record):
    """One bot of ``dicearena mark --format json``. A figure is None where there is none."""

    bot: str
    rules: str
    points: float
    """The mark of perfect play."""
    status: Literal["rated", "disqualified", "waiting"]
    reason: str | None
    """Why it is not rated."""
    exact: bool
    mark: float | None
    mark_low: float | None
    mark_high: float | None
    elo: float | None
    """Against reference."""
    share: float | None
    """Of the way from reference to perfect play."""
    explanation: list[str]
    forfeit_chance: float | None
    faults: list[Record]
    """Each has a `reason`, a `chance`, a `detail` with any traceback, a `view` and a `fix`."""
    mistakes: list[Record]
    """The costliest first. Each has a `kind`, and as its example `dice`, `rolls_left`, `to_beat`, `keep` and `best`."""

    def __repr__(self) -> str:
        parts = [self._headline(), *(textwrap.fill(sentence, _WIDTH) for sentence in self._sentences())]
        for heading, detail, fix in self._fault_texts():
            parts += "", heading, textwrap.indent(detail, "  "), textwrap.fill(fix, _WIDTH)
        if self.mistakes:
            parts += "", "What costs most"
        for kind, cost, example, kept, best in self._mistake_rows():
            parts.append(textwrap.fill(f"{cost}: {kind}", _WIDTH, initial_indent="  ", subsequent_indent="    "))
            parts.append(f"    With {example}, it keeps {kept}. Best is to keep {best}.")
        # An exception's message may hold anything, and must not steer the terminal.
        return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in "\n".join(parts))

    def _repr_html_(self) -> str:
        parts = [_row([self._headline()], "th"), *(_row([sentence]) for sentence in self._sentences())]
        page = f"<table>{''.join(parts)}</table>"
        for heading, detail, fix in self._fault_texts():
            page += _element("p", heading) + _element("pre", detail) + _element("p", fix)
        if self.mistakes:
            headings = _row(["What costs most", "Cost", "For example", "It keeps", "Best is"], "th")
            page += f"<table>{headings}{''.join(map(_row, self._mistake_rows()))}</table>"
        # These classes keep a notebook from reading dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{page}</div>'

    def _headline(self) -> str:
        if self.mark is None:
            return f"{self.bot} has no mark under {self.rules}: it is {self.status}"
        return f"{self.bot} gets {round(self.mark, 2):g} of {self.points:g} under {self.rules}"

    def _sentences(self) -> list[str]:
        if self.reason is None:
            return self.explanation
        return [getattr(self, "summary", self.reason)]  # a summary leaves out the faults, which follow

    def _fault_texts(self) -> list[tuple[str, str, str]]:
        texts = []
        for fault in self.faults[:_FAULTS_SHOWN]:
            heading = "This fault forfeited no match:"
            if fault.chance > 0:
                heading = f"It forfeits {100 * fault.chance:.3g}% of matches so:"
            texts.append((heading, fault.detail, f"What to change: {fault.fix}"))
        return texts

    def _mistake_rows(self) -> list[list[str]]:
        rows = []
        for mistake in self.mistakes[:_MISTAKES_SHOWN]:
            cost = f"{mistake.points:.2f} points" if self.elo is None else f"{mistake.elo:.1f} Elo"
            example = f"{_faces(mistake.dice)} and {'1 roll' if mistake.rolls_left == 1 else '2 rolls'} left"
            if mistake.to_beat:
                example += f" against {_faces(mistake.to_beat)}"
            rows.append([mistake.kind, cost, example, _faces(mistake.keep), _faces(mistake.best)])
        return rows


def _faces(dice: list[int]) -> str:
    return " ".join(map(str, dice)) or "nothing"


def _element(tag: str, text: str) -> str:
    return f'<{tag} style="text-align: left">{html.escape(text)}</{tag}>'


def _row(cells: list[str], tag: str = "td") -> str:
    return f"<tr>{''.join(_element(tag, cell) for cell in cells)}</tr>"


class NoMark(RuntimeError):
    """A bot has read the result of `mark`."""


class Unmarked(Result):
    """What `mark` gives in a bot that the arena plays. It can be shown, but has no figures to go by."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise NoMark("a bot cannot mark itself while the arena plays it; write in the values that the marks led to")

    __getitem__ = __getattr__

    def __repr__(self) -> str:
        return "No mark: a bot cannot mark itself while the arena plays it."
