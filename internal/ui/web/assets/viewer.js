// Steps through a match without leaving the page, by click, by key or by itself.
import { announce, element, followFaces, pauseAt, plainKey, replaceFrom, spoken } from "./page.js";

/** @type {Record<string, string>} A presenter's remote sends the page keys. */
const keys = { ArrowLeft: "previous", ArrowRight: "next", PageUp: "previous", PageDown: "next" };

let playing = element("stage").hasAttribute("data-auto");
let timer = 0;
/** Steps wait for each other, so that quick presses all count. */
let queue = Promise.resolve();

/** @param {() => Element | null} link finds the link to follow, when its turn has come */
function go(link) {
  queue = queue.then(async () => {
    const url = link()?.getAttribute("href");
    if (!url) return;
    const focused = document.activeElement?.id;
    if (await replaceFrom(["stage", "log"].filter((id) => document.getElementById(id)), url)) {
      history.replaceState(null, "", url);
      if (focused) (document.getElementById(focused) ?? element("next")).focus({ preventScroll: true });
      announce([...document.querySelectorAll(".caption, .verdict, .costly")].map(spoken).join(" "));
    } else {
      playing = false;
    }
    arrive();
  });
}

function arrive() {
  const stage = element("stage");
  playing &&= !stage.hasAttribute("data-ended");
  const button = document.getElementById("auto");
  if (button) {
    button.hidden = false;
    button.textContent = playing ? "Pause" : "Play";
  }
  clearTimeout(timer);
  if (playing) timer = setTimeout(() => go(() => element("next")), pauseAt(stage));

  const line = document.querySelector("#log [aria-current]");
  const box = line?.closest(".log");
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
    if (playing && element("stage").hasAttribute("data-ended")) go(() => element("first"));
    else arrive();
  }
});

document.addEventListener("keydown", (event) => {
  const spaceGoesOn = document.querySelector(".show") && !document.activeElement?.matches("button, summary");
  const id = plainKey(event) === " " && spaceGoesOn ? "next" : keys[plainKey(event)];
  if (!id) return;
  event.preventDefault();
  element(id).click();
});

followFaces();
arrive();
