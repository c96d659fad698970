"""Learn Dice Poker from nothing, save the policy as a bot, and plot how near to perfect it comes.

    python3 learn.py                  # two minutes; writes the folder "learned" and the plot "learned.svg"
    dicearena coach learned

The method is Q-learning with a table. It knows no ranking of hands, only that the order of the
dice means nothing, and that what matters about a hold is the faces which it keeps.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
from numpy.typing import NDArray

import dicearena

Ints = NDArray[np.int64]

MATCHES = 4096  # played at once
CURIOSITY = 2.0  # how much a keep is favoured for having been tried little

# Five dice are read as a number in base 7, in which a missing die is 0.
PLACES = 7 ** np.arange(5)
HANDS = np.array([(0,) * 5, *itertools.combinations_with_replacement(range(1, 7), 5)])  # row 0 is "no hand to beat"
HAND_NUMBER = np.zeros(7**5, np.int64)
HAND_NUMBER[HANDS @ PLACES] = range(len(HANDS))

# KEEP[hand, action] numbers the faces that are kept. Hands that keep the same faces share what is learned.
KEPT = np.sort(HANDS[:, None, :] * dicearena.holds_of(np.arange(32)), axis=2) @ PLACES
KEEP = np.unique(KEPT, return_inverse=True)[1].reshape(KEPT.shape)
SHAPE = (len(HANDS), 2, KEEP.max() + 1)  # of the table: hand to beat, rolls left, keep


def choices(views: dicearena.Views) -> Ints:
    """Give the place in the table of each view's 32 actions."""
    situation = HAND_NUMBER[views.to_beat @ PLACES] * 2 + views.rolls_left - 1
    places: Ints = KEEP[HAND_NUMBER[views.dice @ PLACES]] + situation[:, None] * SHAPE[2]
    return places


class Learner:
    """Estimates what each keep earns in its round, by playing."""

    def __init__(self, rival: str, seed: int) -> None:
        self.envs = gymnasium.make_vec("dicearena/DicePoker-v0", num_envs=MATCHES, rival=rival, reward="round")
        self.choices = choices(dicearena.Views.from_observations(self.envs.reset(seed=seed)[0]))
        self.playing = np.ones(MATCHES, bool)
        self.steps, self.seconds = 0, 0.0
        self.value = np.zeros(np.prod(SHAPE), np.float32)
        self.tries = np.zeros_like(self.value)
        self.hope = np.full_like(self.value, np.inf)  # the value, and a bonus that shrinks with the tries

    def step(self) -> None:
        """Make one decision in every match, and learn from what follows."""
        began = time.monotonic()
        actions = self.hope[self.choices].argmax(axis=1)
        tried = self.choices[np.arange(MATCHES), actions]
        observations, rewards, ended, _, _ = self.envs.step(actions)
        views = dicearena.Views.from_observations(observations)
        self.choices = choices(views)

        # A keep earns the round's reward or, if the turn goes on, the value of the best keep there.
        goes_on = (views.rolls_used == 2) & ~ended
        rewards[goes_on] = self.value[self.choices[goes_on]].max(axis=1)

        # The step after a match's last only starts the next one, so there is nothing to learn from it.
        tried, earned = tried[self.playing], rewards[self.playing]
        self.playing = ~ended

        # Later results weigh more, since they rest on better estimates.
        self.tries[tried] += 1
        self.value[tried] += (earned - self.value[tried]) * 2 / (self.tries[tried] + 1)
        self.hope[tried] = self.value[tried] + CURIOSITY / np.sqrt(self.tries[tried])
        self.steps += len(tried)
        self.seconds += time.monotonic() - began

    def save(self, folder: Path) -> None:
        """Write a bot that makes the hold of the highest value."""
        best = self.value.reshape(SHAPE)[:, :, KEEP].argmax(axis=3)
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / "policy.npz", actions=best.astype(np.uint8), hand_number=HAND_NUMBER)
        (folder / "bot.py").write_text(BOT)


BOT = '''"""Plays the policy that learn.py saved."""

from pathlib import Path

import numpy as np

import dicearena

saved = np.load(Path(__file__).with_name("policy.npz"))
actions, hand_number, places = saved["actions"], saved["hand_number"], 7 ** np.arange(5)


def decide(views):
    to_beat, hand = hand_number[views.to_beat @ places], hand_number[views.dice @ places]
    return dicearena.holds_of(actions[to_beat, views.rolls_left - 1, hand])


dicearena.serve_batch(decide)
'''


def exact_elo(bot: str) -> float:
    """Ask coach for a bot's strength against reference, which it computes with no dice."""
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]  # this Python has numpy
    command = [dicearena.find_program(), "coach", bot, "--format", "json", "--max-time", "1h"]  # so it never samples
    coach = subprocess.run(command, stdout=subprocess.PIPE, env={**os.environ, "PATH": path}, check=True)
    return float(json.loads(coach.stdout)["vs_reference"]["elo"])


def plot(file: Path, curve: list[tuple[int, float]], perfect: float) -> None:
    """Draw Elo against steps, as SVG. Whatever is below the plot is drawn at its foot."""
    most, foot, top = curve[-1][0], -50, 125

    def at(steps: float, elo: float) -> tuple[float, float]:
        return 60 + 540 * steps / most, 270 - 230 * (max(elo, foot) - foot) / (top - foot)

    parts = ['<rect width="640" height="320" fill="white"/><text x="60" y="24">Exact Elo against reference</text>']
    for elo, label in (foot, ""), (0, "reference"), (50, ""), (perfect, "perfect play"):
        y = at(0, elo)[1]
        parts.append(f'<path d="M60 {y:.0f}H600" stroke="#ccc"/><text x="24" y="{y + 4:.0f}">{elo:+.0f}</text>')
        parts.append(f'<text x="600" y="{y - 5:.0f}" text-anchor="end" fill="#666">{label}</text>')
    for steps in np.linspace(0, most, 5):
        parts.append(f'<text x="{at(steps, 0)[0]:.0f}" y="290" text-anchor="middle">{steps / 1e6:.1f}</text>')
    parts.append('<text x="330" y="310" text-anchor="middle">millions of steps</text>')
    points = [at(*point) for point in curve]
    parts += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3" fill="#16a"/>' for x, y in points]
    parts.append(f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in points)}" fill="none" stroke="#16a"/>')
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 320" font-family="sans-serif" font-size="13">'
    file.write_text("\n".join([svg, *parts, "</svg>\n"]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Dice Poker from nothing, and save a bot.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("learned"), help="for the bot (default: learned)")
    parser.add_argument("--seconds", type=float, default=120, help="how long to train (default: 120)")
    parser.add_argument("--steps", type=float, help="train for so many steps instead, such as 5e7, which is repeatable")
    parser.add_argument("--points", type=int, default=10, help="how often to save and rate the bot (default: 10)")
    parser.add_argument("--rival", default="reference", help="any bot (default: reference)")
    parser.add_argument("--seed", type=int, default=0, help="fixes the dice (default: 0)")
    options = parser.parse_args()
    folder, budget = options.folder.resolve(), options.seconds if options.steps is None else options.steps
    if budget <= 0 or options.points <= 0:
        parser.error("--seconds, --steps and --points must be above 0")
    if (folder / "bot.py").exists() and (folder / "bot.py").read_text() != BOT:
        parser.error(f"{options.folder} holds another bot; name a new folder")

    learner, perfect = Learner(options.rival, options.seed), exact_elo("optimal")
    curve, picture = [], Path(f"{folder}.svg")
    for point in range(1, options.points + 1):
        # Most is learned early, so the points are closer together there.
        while (learner.steps if options.steps else learner.seconds) < budget * (point / options.points) ** 2:
            learner.step()
        learner.save(folder)
        elo = exact_elo(str(folder))
        curve.append((learner.steps, elo))
        plot(picture, curve, perfect)
        bar = "#" * round(40 * np.clip(elo / perfect, 0, 1))
        print(f"{learner.seconds:5.1f} s {learner.steps / 1e6:6.1f}M steps |{bar:40}| {elo:+6.1f} Elo", flush=True)
    learner.envs.close()
    print(f"Against reference, {options.folder} has {elo:+.1f} Elo and perfect play {perfect:+.1f}. See {picture}")


if __name__ == "__main__":
    main()
