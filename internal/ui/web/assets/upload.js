// Refuses a file that is empty or too large before it is sent, and says that one is on its way.
import { notify } from "./page.js";

/**
 * @param {File | undefined} file
 * @param {number} most bytes
 */
function whyRefused(file, most) {
  if (!file) return "";
  if (file.size === 0) return "The file is empty. Save it in your editor, and choose it again.";
  return file.size > most ? `This file is too large: an entry takes ${most / 2 ** 20} MiB at most.` : "";
}

document.addEventListener("change", ({ target: input }) => {
  if (!(input instanceof HTMLInputElement) || input.type !== "file") return;
  input.setCustomValidity(whyRefused(input.files?.[0], Number(input.dataset.most)));
  input.reportValidity();
});
document.addEventListener("submit", ({ target: form }) => {
  if (form instanceof Element && form.id === "upload") notify("Sending the file…", "waiting");
});
addEventListener("pageshow", () => notify(""));
