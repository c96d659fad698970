"""Answers the views of conversation.txt, where each is followed by its answer.

A view may have gained fields, but those recorded must be as they were.
"""
import json
import sys


def contains(got: object, want: object) -> bool:
    if isinstance(want, dict):
        return isinstance(got, dict) and all(key in got and contains(got[key], want[key]) for key in want)
    if isinstance(want, list):
        return isinstance(got, list) and len(got) == len(want) and all(map(contains, got, want))
    return got == want


with open("conversation.txt") as file:
    lines = [json.loads(line) for line in file]
recorded = {view["seed"]: (view, answer) for view, answer in zip(lines[::2], lines[1::2])}

for line in sys.stdin:
    view = json.loads(line)
    want, answer = recorded.get(view["seed"], (None, None))
    print(json.dumps(answer if contains(view, want) else {"error": "unrecorded"}), flush=True)
