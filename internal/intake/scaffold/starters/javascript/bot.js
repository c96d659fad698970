// @ts-check
// This bot plays Dice Poker. Change decide, then run: dicearena compare .
"use strict";

// An option is an ordinary flag. Try one value with: dicearena compare .:min-face=3
// Find the best with: dicearena tune .:min-face=1..6
let minFace = 1; // the lowest face of which a pair is held

/**
 * Returns the faces to keep. The other dice are rolled again.
 * @param {View} view
 * @returns {number[]}
 */
function decide(view) {
  const { dice } = view;
  if (!["high-card", "one-pair", "two-pair"].includes(view.hand)) {
    return dice; // keeping all five stands
  }
  return dice.filter((face) => face >= minFace && dice.indexOf(face) !== dice.lastIndexOf(face));
}

/**
 * @typedef {object} View All that a player may know.
 * @property {string} rules
 * @property {number[]} dice faces 1 to 6, ascending
 * @property {string} hand "high-card", "one-pair", "two-pair", "three-of-a-kind", ...
 * @property {number} rolls_used
 * @property {number} rolls_left 1 or 2
 * @property {number} round from 1
 * @property {number} seat from 0
 * @property {number} score
 * @property {number[] | null} to_beat the best rival hand of this round
 * @property {boolean} ahead whether these dice beat it
 * @property {Rival[]} rivals
 * @property {number} seed for any random choice, so that a match can be played again
 */

/**
 * @typedef {object} Rival Another seat. It has no dice until it has played this round.
 * @property {number} seat
 * @property {number} score
 * @property {number} rolls_used
 * @property {number[] | null} dice
 * @property {string | null} [hand]
 */

/** Answers each line from the arena with one line. */
function main() {
  for (const flag of process.argv.slice(2)) {
    const match = flag.match(/^--min-face=(\d+)$/);
    if (!match) {
      console.error(`${flag} is not an option of this bot; it takes --min-face=NUMBER`);
      process.exit(2);
    }
    minFace = Number(match[1]);
  }
  globalThis.console = new console.Console(process.stderr); // so that console.log is safe in decide
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    let answer;
    try {
      answer = JSON.stringify(decide(JSON.parse(line)));
    } catch (error) {
      const where = error instanceof Error && error.stack?.match(/[^/\\]+\.js:\d+/);
      answer = JSON.stringify({ error: String(error).slice(0, 300) + (where ? ` (${where[0]})` : "") });
    }
    process.stdout.write(answer + "\n");
  });
}

module.exports = { decide };
if (require.main === module) {
  main();
}
