// Keeps unfinished tournaments up to date, and reads out the cross table's cells.
import { announce, load } from "./page.js";

/**
 * Replaces a part of the page, keeping what the visitor opened, ticked, scrolled or focused.
 * @param {Element} old
 * @param {Element} fresh
 */
function swap(old, fresh) {
  const focused = document.activeElement?.id;
  const kept = [...old.querySelectorAll("[id]")].map((was) => ({ was, left: was.scrollLeft, top: was.scrollTop }));
  old.replaceWith(fresh);
  for (const { was } of kept) {
    const now = document.getElementById(was.id);
    if (was instanceof HTMLDetailsElement && now instanceof HTMLDetailsElement) now.open = was.open;
    if (was instanceof HTMLInputElement && now instanceof HTMLInputElement) now.checked = was.checked;
  }
  for (const { was, left, top } of kept) document.getElementById(was.id)?.scrollTo(left, top);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function follow() {
  let shown = "";
  for (let pause = 1000, live; (live = document.querySelector("[data-live]")); ) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const began = performance.now();
    try {
      const { page, response } = await load(location.href);
      if (response.status === 404) return location.reload();
      const fresh = page.querySelector("main > div:last-child");
      if (response.ok && fresh && fresh.outerHTML !== shown) {
        shown = fresh.outerHTML;
        swap(live, fresh);
        if (!fresh.hasAttribute("data-live")) announce("The tournament has finished.");
      }
    } catch {
      // The server is away; ask again.
    }
    // A page that is slow to make is asked for less often.
    pause = Math.max(1000, 5 * (performance.now() - began));
  }
}

const readout = Object.assign(document.createElement("p"), { className: "readout", hidden: true });
document.body.append(readout);
document.addEventListener("pointerover", ({ target }) => {
  document.querySelector(".pointed")?.classList.remove("pointed");
  const cell = target instanceof HTMLTableCellElement && target.matches(".heat td[title]") ? target : null;
  readout.hidden = !cell;
  if (!cell) return;
  readout.textContent = `${cell.title} (${cell.textContent}%)`;
  cell.closest("table")?.rows[0]?.cells[cell.cellIndex]?.classList.add("pointed");
});

follow();
