// Makes a doubled press act once, on every page.
//
// After a press on a control that has data-once, the same key, or a click or tap
// on the same spot, does nothing for a moment, whichever control it then reaches.
// With data-once="unless-repeated", a third press and those after it do act, so
// that one can hurry on. With data-once="itself", a press that reaches another
// control does act, so that dice can be held in quick succession.

const doubledWithin = 500; // milliseconds
const sameSpot = 30; // pixels

/** @typedef {{key: string, x: number, y: number, time: number}} Press */

/** @type {Press & {control: Element, doubled?: boolean} | null} the last that acted, if it was on such a control */
let last = null;
/** @type {KeyboardEvent | null} the key behind the next click, if a key makes it */
let typed = null;

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {Press} press
 * @param {Element | null} control the one with data-once that it reaches
 */
function doubles(press, control) {
  if (last?.key !== press.key || press.time - last.time >= doubledWithin) return false;
  if (last.control.getAttribute("data-once") === "itself") return control === last.control;
  return Math.hypot(press.x - last.x, press.y - last.y) < sameSpot;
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
  const control = event.target instanceof Element ? event.target.closest("[data-once]") : null;
  if (last && doubles(press, control)) {
    if (last.control.getAttribute("data-once") !== "unless-repeated") return drop(event);
    if (!last.doubled) drop(event);
    last = { ...last, time: press.time, doubled: true };
    return;
  }
  last = control && { ...press, control };
}, true);
