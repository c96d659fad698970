// Matches won and best scores. They stay in this browser, and never reach the server.
import { recall, remember } from "./page.js";

/**
 * One person's matches under one set of rules.
 * @typedef {{rules: string, name: string, alone: boolean, played: number, won: number, best: number | null}} Tally
 */

const gamesRemembered = 50;

/**
 * @param {string} key
 * @returns {any[]}
 */
function recallList(key) {
  try {
    const list = JSON.parse(recall(key) ?? "[]");
    return Array.isArray(list) ? list : [];
  } catch {
    return [];
  }
}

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

/**
 * Lists the records under some rules, or under all.
 * @param {string} [rules]
 */
export function showRecords(rules) {
  const card = document.getElementById("records");
  if (!card) return;
  const lines = tallies().filter((t) => !rules || t.rules === rules).slice(0, 10).map((t) => {
    const won = `won ${t.won} of ${t.played} ${t.played === 1 ? "match" : "matches"}${t.best === null ? "" : `, best score ${t.best}`}`;
    const text = `${t.name}: ${t.alone ? `best score to beat ${t.best}` : won}${rules ? "" : ` (${t.rules})`}`;
    return Object.assign(document.createElement("li"), { textContent: text });
  });
  card.querySelector("ul")?.replaceChildren(...lines);
  card.hidden = lines.length === 0;
}
