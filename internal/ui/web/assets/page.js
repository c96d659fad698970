// What the pages' scripts share. The server renders all HTML; they only swap it in.

/** A reply that takes longer than this many milliseconds is said to be awaited. */
const slowReply = 400;

/**
 * Fetches a page, whatever its status. It fails if the server does not answer in time.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{page: Document, response: Response}>}
 */
export async function load(url, options) {
  const response = await fetch(url, { signal: AbortSignal.timeout(40_000), ...options });
  return { page: new DOMParser().parseFromString(await response.text(), "text/html"), response };
}

/**
 * Fetches a page for a visitor who waits, and puts parts of it in place of this
 * page's. It says so while the reply is slow, and says why if it brings no such parts.
 * @param {string[]} ids
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<boolean>} whether the parts were replaced
 */
export async function replaceFrom(ids, url, options) {
  const slow = setTimeout(() => notify("Waiting for the server…", "waiting"), slowReply);
  element("main").ariaBusy = "true";
  const page = await load(url, options).then((reply) => reply.page, () => null);
  clearTimeout(slow);
  element("main").ariaBusy = null;
  if (!page || !ids.every((id) => page.getElementById(id))) {
    notify(troubleIn(page));
    return false;
  }
  notify("");
  for (const id of ids) element(id).replaceWith(element(id, page));
  return true;
}

/**
 * Says why a reply is not the page that was asked for.
 * @param {Document | null} page null if none came
 */
export function troubleIn(page) {
  return page?.getElementById("error")?.textContent ?? "The server did not answer. Nothing is lost: try again.";
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Shows a message above the page until the next call. An empty one clears it.
 * @param {string} text
 * @param {"trouble" | "waiting"} [kind]
 */
export function notify(text, kind = "trouble") {
  const notice = element("notice");
  if (notice.textContent !== text) Object.assign(notice, { textContent: text, className: kind, hidden: !text });
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  element("announcer").textContent = text;
}

/**
 * Reads from this device's storage, which a browser may withhold.
 * @param {string} key
 * @returns {string | null}
 */
export function recall(key) {
  try {
    return localStorage.getItem("dicearena." + key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @returns {any} what was kept as JSON, or null if that is missing or damaged
 */
export function recallJSON(key) {
  try {
    return JSON.parse(recall(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @returns {any[]}
 */
export function recallList(key) {
  const list = recallJSON(key);
  return Array.isArray(list) ? list : [];
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem("dicearena." + key, value);
  } catch {
    // The page goes on without it. A caller that must know reads it back.
  }
}

/** Shows dice as the visitor last chose, and follows the switch for card faces. */
export function followFaces() {
  /** @param {boolean} cards */
  const show = (cards) => document.documentElement.classList.toggle("cards", cards);
  const box = document.getElementById("cards");
  if (!(box instanceof HTMLInputElement)) return;
  box.checked = recall("faces") === "cards";
  show(box.checked);
  box.addEventListener("change", () => {
    show(box.checked);
    remember("faces", box.checked ? "cards" : "pips");
  });
}

/**
 * @param {string} id
 * @param {Document} [page]
 * @returns {HTMLElement}
 */
export function element(id, page = document) {
  const found = page.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Gives a part's text with the chosen faces only.
 * @param {Element} part
 * @returns {string}
 */
export function spoken(part) {
  return part instanceof HTMLElement ? part.innerText.replace(/\s+/g, " ") : "";
}

/**
 * Gives the key that was pressed, or "" if it is meant for the browser or for a field.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function plainKey(event) {
  const typing = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
  return typing || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key;
}

/**
 * Gives the milliseconds for which a board stays when a match plays by itself.
 * @param {HTMLElement} board names the kind of its line in data-kind
 */
export function pauseAt(board) {
  return { round: 500, roll: 1000, limit: 2400, "round-end": 2400 }[board.dataset.kind ?? ""] ?? 1100;
}
