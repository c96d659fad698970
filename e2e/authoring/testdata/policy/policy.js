// @ts-check
// The policy of policy.go.

/**
 * @param {import("../../../../internal/intake/scaffold/starters/javascript/bot.js").View} v
 * @returns {number[]}
 */
function decide(v) {
  let mix = (v.seed % 1000) + v.round + 2 * v.seat + 3 * v.score + 5 * v.rolls_used + 7 * v.rolls_left;
  mix += v.rules.length + v.hand.length;
  for (const rival of v.rivals) {
    mix += rival.seat + 2 * rival.score + 3 * rival.rolls_used + (rival.dice?.[4] ?? 0);
  }
  mix += v.to_beat?.[0] ?? 0;
  if (v.ahead) return v.dice;
  if (mix % 4 === 0) return [v.dice[mix % 5]];
  return v.dice.filter((face) => v.dice.indexOf(face) !== v.dice.lastIndexOf(face));
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(decide(JSON.parse(line))));
});
