// What the pages' scripts share. The server renders all HTML; they only swap it in.

/**
 * Fetches a page, whatever its status.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{page: Document, response: Response}>}
 */
export async function load(url, options) {
  const response = await fetch(url, options);
  return { page: new DOMParser().parseFromString(await response.text(), "text/html"), response };
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer) announcer.textContent = text;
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
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem("dicearena." + key, value);
  } catch {
    // The game goes on without records.
  }
}

/** Shows dice as the visitor last chose, and follows the switch for card faces. */
export function followFaces() {
  /** @param {boolean} cards */
  const show = (cards) => document.documentElement.classList.toggle("cards", cards);
  const box = document.getElementById("cards");
  if (!(box instanceof HTMLInputElement)) return;
  show((box.checked = recall("faces") === "cards"));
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
 * Replaces parts of this page with those of another.
 * @param {Document} page
 * @param {...string} ids
 */
export function adopt(page, ...ids) {
  for (const id of ids) element(id).replaceWith(element(id, page));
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
