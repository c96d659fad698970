// Steps through a match without leaving the page, by click, by key or by itself.
import { adopt, announce, element, followFaces, load, plainKey, spoken } from "./page.js";

/** @type {Record<string, string>} */
const keys = { ArrowLeft: "previous", ArrowRight: "next" };

let playing = false;
let timer = 0;
/** Steps wait for each other, so that quick presses all count. */
let queue = Promise.resolve();

/** @param {() => Element | null} link finds the link to follow, when its turn has come */
function go(link) {
  queue = queue.then(async () => {
    const url = link()?.getAttribute("href");
    if (!url) return;
    const focused = document.activeElement?.id;
    try {
      adopt((await load(url)).page, "stage", "log");
    } catch {
      return location.assign(url);
    }
    history.replaceState(null, "", url);
    if (focused) (document.getElementById(focused) ?? element("next")).focus({ preventScroll: true });
    announce([...document.querySelectorAll(".caption, .verdict, .costly")].map(spoken).join(" "));
    arrive();
  });
}

function arrive() {
  const steps = element("steps");
  playing &&= steps.getAttribute("value") !== steps.getAttribute("max");
  Object.assign(element("auto"), { hidden: false, textContent: playing ? "Pause" : "Play" });
  clearTimeout(timer);
  if (playing) timer = setTimeout(() => go(() => element("next")), 1100);

  const line = element("log").querySelector("[aria-current]");
  const box = element("log").parentElement;
  if (line instanceof HTMLElement && box) box.scrollTop = line.offsetTop - box.clientHeight / 2;
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[data-step]");
  if (link) {
    event.preventDefault();
    if (link.closest(".costs")) element("stage").scrollIntoView({ block: "start" });
    go(() => document.getElementById(link.id) ?? link);
  } else if (event.target.id === "auto") {
    playing = !playing;
    arrive();
  }
});

document.addEventListener("keydown", (event) => {
  const id = keys[plainKey(event)];
  if (id) go(() => element(id));
});

followFaces();
arrive();
