const words = new Intl.Collator("en", { numeric: true });

function compare(first, second) {
  const [a, b] = [first, second].map((text) => parseFloat(text.replace(/^< /, "")));
  if (isNaN(a) !== isNaN(b)) return isNaN(a) ? 1 : -1;
  return a - b || words.compare(first, second);
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const cell = (row) => row.cells[heading.cellIndex].textContent;
    body.append(...[...body.rows].sort((a, b) => sign * compare(cell(a), cell(b))));
  });
}
