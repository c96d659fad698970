// Sends moves without leaving the page, and shows what follows them roll by roll.
import { announce, element, followFaces, pauseAt, plainKey, replaceFrom, sleep, spoken } from "./page.js";
import { count, showRecords } from "./records.js";

/** @type {Record<string, string>} */
const keys = { 1: "die1", 2: "die2", 3: "die3", 4: "die4", 5: "die5", r: "roll", s: "stand", h: "hint" };

let busy = false;

/** @param {number} last the last line of the log to show */
function revealLog(last) {
  for (const line of element("log").querySelectorAll("li")) line.hidden = Number(line.dataset.line) > last;
}

/** Shows the boards that lead up to the position, until they end or are skipped. */
async function showBoards() {
  const boards = [...element("stage").querySelectorAll("template")];
  if (boards.length === 0) return;
  const showing = element("showing");
  const position = element("position");
  const skip = element("skip");
  const skipped = new Promise((resolve) => skip.addEventListener("click", () => resolve(true)));
  showing.hidden = false;
  position.hidden = true;
  skip.focus({ preventScroll: true });
  for (const board of boards) {
    showing.firstElementChild?.replaceChildren(board.content);
    revealLog(Number(board.dataset.line));
    const isSkipped = await Promise.race([skipped, sleep(pauseAt(board))]);
    if (isSkipped) break;
  }
  showing.hidden = true;
  position.hidden = false;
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
  await showBoards();
  busy = false;
  showRecords(stage.dataset.rules);
  allowRoll();
  // The focus never lands on a button, where a late press meant for Skip would act.
  (document.getElementById(focus) ?? element("table")).focus({ preventScroll: true });
  const message = stage.querySelector("#stale, #advice");
  (message ?? stage.querySelector("#position .controls"))?.scrollIntoView({ block: "nearest" });

  const lines = [...element("log").querySelectorAll("li")];
  const news = lines.filter((line, i) => Number(line.dataset.line) >= from || i === lines.length - 1);
  const prompts = stage.querySelectorAll("#position :is(.turn, .caption)");
  const told = message ? [message] : [...news, ...prompts];
  announce(told.map(spoken).join(" "));
  document.getElementById("continue")?.click();
}

/** With all five held there is nothing to roll. */
function allowRoll() {
  const roll = document.getElementById("roll");
  if (roll instanceof HTMLButtonElement) roll.disabled = !document.querySelector("#position .dice input:not(:checked)");
}

/** @param {MouseEvent} event a click, perhaps on one of a hint's holds */
function takeHint({ target }) {
  const faces = target instanceof Element ? target.closest("[data-keep]")?.getAttribute("data-keep")?.split("") : undefined;
  if (!faces) return;
  for (const die of element("table").querySelectorAll("input")) {
    die.checked = die.name === "keep" && faces.includes(die.value);
    if (die.checked) faces.splice(faces.indexOf(die.value), 1);
  }
  allowRoll();
}

/** @param {SubmitEvent} event */
async function send(event) {
  const { target: form, submitter: button } = event;
  // A new match is a new page, so that Back leads to the one that ended.
  if (!(form instanceof HTMLFormElement) || !(button instanceof HTMLButtonElement) || button.id === "again") return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  const body = new URLSearchParams([[button.name, button.value]]);
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const url = form.getAttribute("action") ?? "";
  const parts = ["stage", "log"];
  const hint = button.id === "hint";
  const held = [...form.querySelectorAll(".dice :checked")].map((die) => die.id);
  const arrived = hint ? await replaceFrom(parts, `${url}?${body}`) : await replaceFrom(parts, url, { method: "POST", body });
  if (!arrived) {
    busy = false;
    return;
  }
  // The form names faces, which leaves open which of two equal dice was held.
  if (document.querySelector("#advice:not([data-set])")) {
    for (const die of element("table").querySelectorAll("input")) die.checked = held.includes(die.id);
  }
  await arrive(hint ? "hint" : undefined);
}

followFaces();
showRecords(document.getElementById("stage")?.dataset.rules);
// Back may bring a page out of memory, from before the latest moves.
addEventListener("pageshow", (event) => event.persisted && location.reload());
if (document.getElementById("stage")) {
  document.addEventListener("submit", send);
  document.addEventListener("click", takeHint);
  document.addEventListener("change", allowRoll);
  document.addEventListener("keydown", (event) => {
    // Enter on a die would roll, and a late press for Skip lands there.
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
    const control = document.getElementById(keys[plainKey(event).toLowerCase()] ?? "");
    if (control?.offsetParent && !event.repeat) control.click();
  });
  arrive();
}
