// Sends moves without leaving the page, and shows what follows them roll by roll.
import { adopt, announce, element, followFaces, load, plainKey, spoken } from "./page.js";
import { count, showRecords } from "./records.js";

/**
 * How long each kind of board stays, in milliseconds.
 * @type {Record<string, number>}
 */
const pauses = { round: 500, roll: 1000, hold: 1100, "round-end": 1800 };

/** @type {Record<string, string>} */
const keys = { 1: "die1", 2: "die2", 3: "die3", 4: "die4", 5: "die5", r: "roll", s: "stand", h: "hint" };

let busy = false;

/** @param {number} last the last line of the log to show */
function revealLog(last) {
  for (const line of element("log").querySelectorAll("li")) line.hidden = Number(line.dataset.line) > last;
}

/** Plays the boards that lead up to the position, until they end or are skipped. */
async function perform() {
  const boards = [...element("stage").querySelectorAll("template")];
  if (boards.length === 0) return;
  const [showing, position, skip] = [element("showing"), element("position"), element("skip")];
  const skipped = new Promise((resolve) => skip.addEventListener("click", () => resolve(true)));
  [showing.hidden, position.hidden] = [false, true];
  skip.focus({ preventScroll: true });
  for (const board of boards) {
    showing.firstElementChild?.replaceChildren(board.content);
    revealLog(Number(board.dataset.line));
    const pause = new Promise((resolve) => setTimeout(resolve, pauses[board.dataset.kind ?? ""] ?? 1100));
    if (await Promise.race([skipped, pause])) break;
  }
  [showing.hidden, position.hidden] = [true, false];
  revealLog(Infinity);
}

/**
 * Takes up a position that has just arrived.
 * @param {string} [focus] the control to go on from, if the game does
 */
async function arrive(focus = "die1") {
  const stage = element("stage");
  const from = Number(stage.querySelector("template")?.dataset.line ?? Infinity);
  history.replaceState(null, "", "/play/" + stage.dataset.game);
  count(stage);
  await perform();
  showRecords(stage.dataset.rules);
  allowRoll();
  const next = [focus, "again", "continue"].map((id) => document.getElementById(id));
  next.find((control) => control)?.focus({ preventScroll: true });
  (document.getElementById("advice") ?? stage.querySelector("#position .controls"))?.scrollIntoView({ block: "nearest" });

  const lines = [...element("log").querySelectorAll("li")];
  const news = lines.filter((line, i) => Number(line.dataset.line) >= from || i === lines.length - 1);
  const advice = document.getElementById("advice");
  announce([...(advice ? [advice] : [...news, ...stage.querySelectorAll("#position :is(.turn, .caption)")])].map(spoken).join(" "));
}

/** With all five held there is nothing to roll. */
function allowRoll() {
  const roll = document.getElementById("roll");
  if (roll instanceof HTMLButtonElement) roll.disabled = !document.querySelector("#position .dice input:not(:checked)");
}

/** @param {SubmitEvent} event */
async function send(event) {
  event.preventDefault();
  const { target: form, submitter: button } = event;
  if (busy || !(form instanceof HTMLFormElement) || !(button instanceof HTMLButtonElement)) return;
  busy = true;
  element("stage").ariaBusy = "true";
  const body = new URLSearchParams([[button.name, button.value]]);
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const url = form.getAttribute("action") ?? "";
  let trouble = "The server did not answer. Try again.";
  try {
    const { page } = await (button.id === "hint" ? load(url + "?hint") : load(url, { method: "POST", body }));
    if (page.getElementById("stage")) {
      adopt(page, "stage", "log");
      trouble = "";
    } else {
      trouble = page.getElementById("error")?.textContent ?? trouble;
    }
  } catch {
    // The trouble says so.
  }
  element("stage").ariaBusy = null;
  if (trouble) Object.assign(element("trouble"), { hidden: false, textContent: trouble });
  else await arrive(button.id === "hint" ? "hint" : undefined);
  busy = false;
}

followFaces();
showRecords(document.getElementById("stage")?.dataset.rules);
if (document.getElementById("stage")) {
  document.addEventListener("submit", send);
  document.addEventListener("change", allowRoll);
  document.addEventListener("keydown", (event) => {
    // Enter on a die would roll, and a late press for Skip lands there.
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
    const control = document.getElementById(keys[plainKey(event).toLowerCase()] ?? "");
    if (control?.offsetParent && !event.repeat) control.click();
  });
  arrive();
}
