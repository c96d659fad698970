// Makes a doubled press act once, on every page.
//
// After a press on a control that has data-once, the same key, or a click or tap
// on the same spot, does nothing for a moment, whichever control it then reaches.
// With data-once="unless-repeated", a third press and those after it do act, so
// that one can hurry on.

const doubledWithin = 500; // milliseconds
const sameSpot = 30; // pixels

/** @typedef {{key: string, x: number, y: number, time: number, hurries?: boolean, doubled?: boolean}} Press */

/** @type {Press | null} the last that acted, if it was on such a control */
let last = null;
/** @type {KeyboardEvent | null} the key behind the next click, if a key makes it */
let typed = null;

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", (event) => {
  typed = event;
  if (event.repeat && event.key === "Enter") drop(event);
}, true);

addEventListener("click", (event) => {
  // The time is that of the press itself, however late a busy page hears of it.
  const press = typed && event.detail === 0
    ? { key: typed.key.toLowerCase(), x: 0, y: 0, time: typed.timeStamp }
    : { key: "", x: event.clientX, y: event.clientY, time: event.timeStamp };
  typed = null;
  if (last?.key === press.key && Math.hypot(press.x - last.x, press.y - last.y) < sameSpot && press.time - last.time < doubledWithin) {
    if (!last.hurries) return drop(event);
    if (!last.doubled) drop(event);
    last = { ...last, time: press.time, doubled: true };
    return;
  }
  const once = event.target instanceof Element ? event.target.closest("[data-once]") : null;
  last = once && { ...press, hurries: once.getAttribute("data-once") === "unless-repeated" };
}, true);
