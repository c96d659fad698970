// Has the server try a bot, and shows the outcome beside the editor.
import { announce, element, load, spoken, troubleIn } from "./page.js";

/** @type {AbortController | null} of the trial that is awaited */
let awaited = null;

/** @param {string} text */
function showTrouble(text) {
  const trouble = document.createElement("p");
  trouble.className = "caution";
  trouble.textContent = text;
  element("trial").replaceChildren(trouble);
  announce(text);
}

/**
 * Takes the place of any trial that is still awaited.
 * @param {string} link
 * @param {FormData} form
 */
export async function tryBot(link, form) {
  awaited?.abort();
  const own = new AbortController();
  awaited = own;
  element("trial").replaceChildren();
  document.body.classList.add("trying");
  element("trying").scrollIntoView({ block: "nearest" });
  announce("Trying your bot.");
  const request = { method: "POST", body: form, headers: { Accept: "text/html" }, signal: own.signal };
  const page = await load(link + "/try", request).then((reply) => reply.page, () => null);
  if (awaited !== own) return;
  awaited = null;
  document.body.classList.remove("trying");
  const outcome = page?.getElementById("trial");
  if (own.signal.aborted) return showTrouble("The trial was stopped.");
  if (!outcome) return showTrouble(troubleIn(page));
  element("trial").replaceChildren(...outcome.childNodes);
  element("trial").scrollIntoView({ block: "nearest" });
  announce(spoken(element("trial-verdict")));
}

export function stopTrial() {
  awaited?.abort();
}
