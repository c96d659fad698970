"""This bot plays Dice Poker. Change decide, then run: dicearena compare ."""

import argparse

import dicearena

# An option follows the bot's path: dicearena compare .:min-face=3
parser = argparse.ArgumentParser()
parser.add_argument("--min-face", type=int, default=1, help="keep no pair of a lower face")
options = parser.parse_args([])  # the defaults, until main reads the real ones


def decide(view: dicearena.View) -> list[int]:
    """Return the faces to keep. The other dice are rolled again.

    A view also has rolls_left, to_beat, ahead, score, rivals and more: see dicearena/_view.py.
    """
    if view.hand not in ("high-card", "one-pair", "two-pair"):
        return view.dice  # keeping all five stands
    return [face for face in view.dice if view.dice.count(face) >= 2 and face >= options.min_face]


def main() -> None:
    parser.parse_args(namespace=options)
    dicearena.serve(decide)


if __name__ == "__main__":
    main()
