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
