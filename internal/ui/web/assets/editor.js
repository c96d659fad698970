// The editor on an entrant's page: it keeps a draft, tries it, and hands it in.
import { CodeBox } from "./code.js";
import { Draft } from "./draft.js";
import { element, load, sleep } from "./page.js";
import { stopTrial, tryBot } from "./trial.js";

/**
 * What the server knows of the link's entries: the type opening in editor.go.
 * @typedef {{file: string, code: string, is_starter: boolean, starter: string, latest: string, other: string}} Opening
 */

const card = element("write");
const link = card.dataset.link ?? "";
const draft = new Draft(card.dataset.draft ?? "");

/** @returns {Promise<Opening | null>} null if the server does not answer */
async function askOpening() {
  try {
    const response = await fetch(link + "/code", { signal: AbortSignal.timeout(40_000) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** @returns {Promise<Opening>} */
async function awaitOpening() {
  for (;;) {
    const answer = await askOpening();
    if (answer) return answer;
    element("saved").textContent = "Waiting for the server…";
    await sleep(2000);
  }
}

const stored = draft.read();
// After the deadline it is there only for work that was not handed in.
document.body.classList.toggle("has-editor", "open" in card.dataset || Boolean(stored?.edited));
let opening = await awaitOpening();
const hasDraft = stored?.edited && stored.code !== opening.code;
let current = hasDraft ? stored : { code: opening.code, base: opening.latest, edited: false };
/** Whether the browser kept the last edit. */
let isKept = true;
const box = new CodeBox(element("code"), current.code, { change: noteEdit, run: tryCode });

function noteEdit() {
  if (box.code === current.code) return; // it is another tab's
  element("receipt").hidden = true;
  save(box.code, current.base);
}

/**
 * @param {string} code
 * @param {string} base
 */
function save(code, base) {
  current = { code, base, edited: code !== opening.code };
  isKept = draft.write(current);
  showState();
}

async function followOtherTabs() {
  const wouldLose = !isKept && current.edited;
  const theirs = !wouldLose && draft.isNewer() && draft.read();
  if (theirs) {
    const hasHandedIn = theirs.base !== current.base;
    current = theirs;
    box.code = theirs.code;
    if (hasHandedIn) opening = (await askOpening()) ?? opening;
  }
  showState();
}

function stateInWords() {
  if (!isKept && current.edited) return "This browser is not keeping your draft. Hand it in or download it before you leave.";
  if (current.edited) return "Draft kept in this browser. Not handed in.";
  return current.code === opening.starter && opening.is_starter ? "This is the starter. Change it!" : "This is the code that you handed in.";
}

function showState() {
  element("saved").textContent = stateInWords();
  element("saved").className = isKept ? "soft" : "bad";
  element("open-last").hidden = opening.is_starter;
  const caution = element("other");
  caution.textContent = displaced();
  caution.hidden = !caution.textContent;
  element("shelf").replaceChildren(...draft.shelf().map(shelfButton));
}

/** Tells of an entry that handing in would displace, and that the code in the editor does not stem from. */
function displaced() {
  if (opening.other) return `Your entry ${opening.other} cannot be opened here: the editor takes one Python file.`;
  const isBehind = opening.latest !== current.base && opening.code !== current.code;
  return isBehind ? `You have handed in ${opening.file} from elsewhere since you began this draft.` : "";
}

/** @param {import("./draft.js").Shelved} earlier */
function shelfButton(earlier) {
  const button = document.createElement("button");
  const time = new Date(earlier.time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  button.textContent = "Bring back the draft of " + time;
  button.addEventListener("click", () => replaceCode(earlier.code));
  return button;
}

/** @param {string} code */
function replaceCode(code) {
  const wouldLose = current.edited && code !== current.code && !draft.shelve(current.code);
  if (wouldLose && !confirm("This browser cannot keep your draft. Replace it all the same?")) return;
  save(code, opening.latest);
  box.code = code;
}

/** @param {string} code */
function asFile(code) {
  return new File([code], opening.file, { type: "text/x-python" });
}

/** @param {string} code */
function asForm(code) {
  const form = new FormData();
  form.append("bot", asFile(code));
  return form;
}

/**
 * @param {string} text
 * @param {boolean} isGood
 */
function showReceipt(text, isGood) {
  const receipt = element("receipt");
  receipt.className = isGood ? "taken-in" : "taken-in bad";
  receipt.hidden = false;
  receipt.textContent = text;
}

async function tryCode() {
  const code = box.code;
  box.markLine(0);
  await tryBot(link, asForm(code));
  const place = document.querySelector("#trial [data-line]");
  if (!(place instanceof HTMLButtonElement) || box.code !== code) return;
  const line = Number(place.dataset.line);
  box.markLine(line);
  place.hidden = false;
  place.addEventListener("click", () => box.goToLine(line));
}

async function handIn() {
  const code = box.code;
  showReceipt("Handing in…", true);
  const fresh = await askOpening();
  if (!fresh) return showReceipt("Nothing was handed in: the server did not answer. Your code is still here, so try again.", false);
  opening = fresh;
  showState();
  if (displaced() && !confirm(displaced() + "\n\nHand in the editor's code in its place?")) return showReceipt("Nothing was handed in.", false);
  const request = { method: "POST", body: asForm(code), headers: { Accept: "text/html" } };
  const reply = await load(link, request).catch(() => null);
  const taken = reply?.page.getElementById("taken");
  if (!reply || !taken) {
    const refusal = reply?.page.getElementById("error")?.textContent;
    return showReceipt(refusal ?? "The server did not answer, so this may not have been handed in. Your code is still here: hand it in again.", false);
  }
  const latest = new URL(reply.response.url).searchParams.get("taken") ?? "";
  opening = { ...opening, code, is_starter: false, latest, other: "" };
  save(box.code, latest);
  showReceipt(taken.textContent, !taken.classList.contains("bad"));
}

function download() {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(asFile(box.code));
  anchor.download = opening.file;
  anchor.click();
}

async function openLast() {
  opening = (await askOpening()) ?? opening;
  replaceCode(opening.code);
}

/** @type {Record<string, () => void>} by the button's id */
const actions = {
  try: tryCode,
  stop: stopTrial,
  enter: handIn,
  download,
  "open-last": openLast,
  "open-starter": () => replaceCode(opening.starter),
};

// The page's updates make and remove buttons, as when the deadline passes.
card.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) actions[target.id]?.();
});
// The file form's trial shows here too, so that its file stays chosen.
addEventListener("submit", (event) => {
  if (event.submitter?.id !== "try-file" || !(event.target instanceof HTMLFormElement)) return;
  event.preventDefault();
  event.stopPropagation();
  tryBot(link, new FormData(event.target));
}, true);
// A tab that the browser has frozen hears of no writing, so it looks again when it is shown.
for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, followOtherTabs);
addEventListener("beforeunload", (event) => {
  if (!isKept && current.edited) event.preventDefault();
});
followOtherTabs();
