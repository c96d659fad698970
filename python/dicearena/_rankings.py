"""Reads the referee's ranking of the hands under any rules.

The package holds no rule. A test of the Go package internal/bot/sdkcopy writes every ranking to a file
here, so they serve a confined bot too, which cannot ask the program. The file's first line has the
hands and the names of the rules, and each later line is the ranking under one of those.
"""

from __future__ import annotations

import difflib
import gzip
import json
import os
import re
from typing import Any

_FILE = os.path.join(os.path.dirname(__file__), "rankings.jsonl.gz")
_NO_RANKING = re.compile(r"\b(standard|(players|wins|rounds|ante)\s*=\s*\d+)\b")
"""Matches the words that do not bear on the worth of a hand."""


def read_ranking(rules: str) -> dict[str, Any]:
    """Give each hand's `faces`, `category` and `points`, and its `strength` after each number of rolls."""
    with gzip.open(_FILE) as file:
        first, *rankings = file.read().splitlines()
    header = json.loads(first)
    choices = [set(name.split(",")) - {"standard"} for name in header["rules"]]
    chosen = _words_of(rules, set.union(*choices))
    if chosen not in choices:
        raise ValueError(f"the rules {rules!r} do not go together: one of them means nothing in that game")
    ranking: dict[str, Any] = json.loads(rankings[choices.index(chosen)])
    ranking["faces"] = header["faces"]
    return ranking


def _words_of(rules: str, known: set[str]) -> set[str]:
    """Read a list of rules as people type it: in any order and case, and with _ or a space for a hyphen."""
    text = _NO_RANKING.sub("", rules.lower().replace("_", "-"))
    for word in known:
        text = text.replace(word.replace("-", " "), word)
    words = set(text.replace(",", " ").split())
    if words <= known:
        return words
    unknown = min(words - known)
    (nearest,) = difflib.get_close_matches(unknown, [*known, "standard", "players=3"], n=1, cutoff=0)
    raise ValueError(f"unknown rule {unknown!r:.80}; did you mean {nearest!r}?")
