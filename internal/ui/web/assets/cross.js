// Reads out the cell of a cross table that the visitor points at.

const readout = Object.assign(document.createElement("p"), { className: "readout", hidden: true });
document.body.append(readout);
document.addEventListener("pointerover", ({ target }) => {
  document.querySelector(".pointed")?.classList.remove("pointed");
  const cell = target instanceof HTMLTableCellElement && target.matches(".cross td[title]") ? target : null;
  readout.hidden = !cell;
  if (!cell) return;
  readout.textContent = cell.title.endsWith("%") ? cell.title : `${cell.title} (${cell.textContent}%)`;
  cell.closest("table")?.rows[0]?.cells[cell.cellIndex]?.classList.add("pointed");
});
