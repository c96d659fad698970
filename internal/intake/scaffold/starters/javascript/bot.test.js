// @ts-check
// Run with: node --test
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { decide } = require("./bot.js");

/**
 * The view of the first player, after the first roll of a match.
 * @param {number[]} dice
 * @param {string} hand
 * @returns {import("./bot.js").View}
 */
function firstRoll(dice, hand) {
  return {
    rules: "standard", dice, hand, rolls_used: 1, rolls_left: 2,
    round: 1, seat: 0, score: 0, to_beat: null, ahead: false, seed: 1,
    rivals: [{ seat: 1, score: 0, rolls_used: 0, dice: null }],
  };
}

test("holds a pair", () => {
  assert.deepEqual(decide(firstRoll([1, 2, 4, 6, 6], "one-pair")), [6, 6]);
});

test("stands on a straight", () => {
  assert.deepEqual(decide(firstRoll([2, 3, 4, 5, 6], "straight")), [2, 3, 4, 5, 6]);
});
