// Refuses a file that is too large before it is sent, and says that one is on its way.
import { notify } from "./page.js";

document.addEventListener("change", ({ target: input }) => {
  if (!(input instanceof HTMLInputElement)) return;
  const most = Number(input.dataset.most);
  input.setCustomValidity((input.files?.[0]?.size ?? 0) > most ? `This file is too large: an entry takes ${most / 2 ** 20} MiB at most.` : "");
  input.reportValidity();
});
document.addEventListener("submit", () => notify("Sending the file…", "waiting"));
addEventListener("pageshow", () => notify(""));
