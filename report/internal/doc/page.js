// A header sorts its table: figures from the greatest, words from the first. Cells without a figure go last.
for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  if (!table.tHead || body.rows.length < 2) continue;
  const headers = [...table.tHead.rows[0].cells];
  const words = new Intl.Collator(undefined, {numeric: true});
  headers.forEach((header, column) => {
    if (!header.textContent) return;
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const figures = header.classList.contains("n");
      const was = header.getAttribute("aria-sort");
      const sign = (was ? was === "ascending" : figures) ? -1 : 1;
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      body.append(...[...body.rows].sort((first, second) => {
        const a = first.cells[column], b = second.cells[column];
        if (!figures) return sign * words.compare(a.textContent, b.textContent);
        if (!a.dataset.v || !b.dataset.v) return !a.dataset.v - !b.dataset.v;
        return sign * Math.sign(a.dataset.v - b.dataset.v);
      }));
    });
  });
}

// Paper cannot be clicked, so what is folded opens for printing.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const part of folded) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of folded) part.open = false;
});
