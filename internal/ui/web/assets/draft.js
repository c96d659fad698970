// One link's draft, in this browser's storage. It is written at every edit, and all the link's tabs share it.
import { recall, recallJSON, recallList, remember } from "./page.js";

/** The number of earlier texts that are kept. */
const shelfSize = 8;

/**
 * @typedef {object} Saved
 * @property {string} code
 * @property {string} base the entry that was the latest when the draft was begun or handed in, or ""
 * @property {boolean} edited it has work that no entry has
 */

/** @typedef {{code: string, time: number}} Shelved */

export class Draft {
  #key;
  /** @type {string | null} what this tab last read or wrote */
  #seen = null;

  /** @param {string} name that of the link, which is no other's */
  constructor(name) {
    this.#key = "draft." + name;
  }

  /** @returns {Saved | null} */
  read() {
    this.#seen = recall(this.#key);
    const saved = recallJSON(this.#key);
    return typeof saved?.code === "string" ? saved : null;
  }

  /** Reports whether another tab has written since this one read or wrote. */
  isNewer() {
    return recall(this.#key) !== this.#seen;
  }

  /**
   * Another tab's work that this one has not seen is put on the shelf first.
   * @param {Saved} saved
   * @returns {boolean} false if the browser withholds its storage, or that is full
   */
  write(saved) {
    const unseen = this.isNewer() ? this.read() : null;
    if (unseen?.edited && unseen.code !== saved.code) this.shelve(unseen.code);
    const text = JSON.stringify(saved);
    remember(this.#key, text);
    this.#seen = recall(this.#key);
    return this.#seen === text;
  }

  /** @returns {Shelved[]} the latest first */
  shelf() {
    return recallList(this.#key + ".shelf");
  }

  /**
   * Keeps code that is about to be replaced.
   * @param {string} code
   * @returns {boolean} whether it is kept
   */
  shelve(code) {
    const others = this.shelf().filter((earlier) => earlier.code !== code);
    const shelf = [{ code, time: Date.now() }, ...others].slice(0, shelfSize);
    remember(this.#key + ".shelf", JSON.stringify(shelf));
    return this.shelf()[0]?.code === code;
  }
}
