// Matches won and best scores. They stay in this browser, and never reach the server.
import { recallList, remember } from "./page.js";

/**
 * One person's matches under one set of rules.
 * @typedef {{rules: string, name: string, alone: boolean, played: number, won: number, best: number | null}} Tally
 */

const gamesRemembered = 50;
const recordsListed = 10;

/** @returns {Tally[]} the latest played first */
function tallies() {
  return recallList("records").filter((t) => typeof t?.name === "string" && Number.isInteger(t.played) && Number.isInteger(t.won));
}

/**
 * Counts a game of the visitor's own that is over, once however often its page is loaded.
 * @param {HTMLElement} stage
 */
export function count(stage) {
  const { game, rules = "", over, own, pointy, alone } = stage.dataset;
  const counted = recallList("counted");
  if (over === undefined || own === undefined || counted.includes(game)) return;
  let all = tallies();
  for (const person of stage.querySelectorAll("data")) {
    const name = person.textContent ?? "";
    const tally = all.find((t) => t.rules === rules && t.name === name) ?? { rules, name, alone: alone !== undefined, played: 0, won: 0, best: null };
    tally.played++;
    if (person.hasAttribute("data-won")) tally.won++;
    if (pointy !== undefined) tally.best = Math.max(tally.best ?? 0, Number(person.value));
    all = [tally, ...all.filter((t) => t !== tally)];
  }
  remember("records", JSON.stringify(all));
  remember("counted", JSON.stringify([game, ...counted].slice(0, gamesRemembered)));
}

/** @param {Tally} tally */
function inWords({ name, alone, played, won, best }) {
  if (alone) return `${name}: best score to beat ${best}`;
  const wins = `${name}: won ${won} of ${played} ${played === 1 ? "match" : "matches"}`;
  return best === null ? wins : `${wins}, best score ${best}`;
}

/**
 * Lists the records under some rules, or under all.
 * @param {string} [rules]
 */
export function showRecords(rules) {
  const card = document.getElementById("records");
  if (!card) return;
  const listed = tallies().filter((t) => !rules || t.rules === rules);
  const lines = listed.slice(0, recordsListed).map((tally) => {
    const line = document.createElement("li");
    line.textContent = rules ? inWords(tally) : `${inWords(tally)} (${tally.rules})`;
    return line;
  });
  card.querySelector("ul")?.replaceChildren(...lines);
  card.hidden = lines.length === 0;
}
