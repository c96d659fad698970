// Keeps a page up to date while its <main> has data-live, and says so when it cannot.
import { announce, element, load, notify, sleep } from "./page.js";

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.id : "");

/**
 * Makes a node like another, and leaves alone all that is alike, so that what the
 * visitor opened, scrolled, selected or typed stays. Children that may move need ids.
 * A part with data-own is another script's to change.
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  const isAnothers = old instanceof Element && old.hasAttribute("data-own");
  if (isAnothers || old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const rest = [...old.childNodes];
  for (const node of [...fresh.childNodes]) {
    const candidates = idOf(node) ? rest : rest.slice(0, 1); // a node with no id can only be the next
    const at = candidates.findIndex((twin) => twin.nodeName === node.nodeName && idOf(twin) === idOf(node));
    for (const passed of rest.splice(0, at)) passed.remove();
    const twin = at < 0 ? undefined : rest.shift();
    if (twin) patch(twin, node);
    else old.insertBefore(node, rest[0] ?? null);
  }
  for (const left of rest) left.remove();
}

/** @param {Date} since when the server last answered */
function showAway(since) {
  notify(`The server is not answering. This page is as it was at ${since.toLocaleTimeString()}, and will catch up when it is back.`);
  for (const status of document.querySelectorAll(".status.running")) {
    status.className = "status";
    status.textContent = "unknown";
  }
}

async function follow() {
  const main = element("main");
  let pause = 1000;
  let heard = new Date();
  let away = false;
  while (main.hasAttribute("data-live")) {
    await sleep(pause);
    if (document.hidden) continue;
    const began = performance.now();
    const reply = await load(location.href, { signal: AbortSignal.timeout(15_000) }).catch(() => null);
    if (reply?.response.status === 404) return location.reload();
    const fresh = reply?.response.ok && reply.page.getElementById("main");
    if (!fresh) {
      showAway(heard);
      away = true;
      continue;
    }
    heard = new Date();
    if (away) notify("");
    away = false;
    patch(main, fresh);
    // A page that is slow to make is asked for less often.
    pause = Math.max(1000, 5 * (performance.now() - began));
  }
  announce("This page is now final.");
}

follow();
