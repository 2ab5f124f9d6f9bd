const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The menu

const menu = document.getElementById("menu");
const menuBar = document.querySelector(".menu-bar");
const placeOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
const places = all("a", menu).map((link) => [link, placeOf(link)]);
let currentLink = places[0][0];

function showPlace() {
  const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  const reach = atEnd ? innerHeight : 100;
  const passed = places.findLast(([, place]) => place.getBoundingClientRect().top < reach);
  currentLink.ariaCurrent = null;
  [currentLink] = passed ?? places[0];
  currentLink.ariaCurrent = "location";
  menuBar.querySelector("span").textContent = currentLink.dataset.place;
  // scrollIntoView would also move the point from which Tab goes on.
  const { top, bottom } = currentLink.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) menu.scrollTop += top - innerHeight / 2;
}

function goToMenu(event) {
  event.preventDefault();
  if (!currentLink.offsetParent) menu.showPopover();
  currentLink.focus();
}

addEventListener("scroll", showPlace, { passive: true });
menu.addEventListener("toggle", showPlace);
showPlace();
for (const [link] of places) link.addEventListener("click", () => menu.togglePopover(false));
for (const link of all(".to-menu")) link.addEventListener("click", goToMenu);
addEventListener("keydown", (event) => {
  const closesSomething = document.querySelector("dialog[open], :popover-open");
  if (event.key === "Escape" && !event.defaultPrevented && !closesSomething) goToMenu(event);
});

// Enlarged figures

const enlarged = document.querySelector("dialog");
for (const button of all(".enlarge")) {
  button.addEventListener("click", () => {
    enlarged.style.cssText = button.style.cssText;
    enlarged.querySelector("div").replaceChildren(button.querySelector("img").cloneNode());
    enlarged.showModal();
    enlarged.scrollTo(0, 0);
  });
}
enlarged.addEventListener("click", () => enlarged.close());

// Files

const embedded = JSON.parse(document.getElementById("files").textContent);

function unpacked(path) {
  const bytes = Uint8Array.from(atob(embedded[path]), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  // Without a type, a browser may add .txt to the name.
  return new Response(stream, { headers: { "Content-Type": "application/octet-stream" } }).blob();
}

function asPng(image) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
  canvas.getContext("2d").drawImage(image, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

for (const button of all("button[data-name]")) {
  button.addEventListener("click", async () => {
    const { path, name } = button.dataset;
    const file = await (path ? unpacked(path) : asPng(button.closest("figure").querySelector("img")));
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  });
}

for (const button of all(".copy")) {
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.closest(".part").querySelector(".methods").innerText);
    button.textContent = "Copied";
  });
}

// Sorting

const alphabet = new Intl.Collator("en", { numeric: true });

// Those of a cell that starts with one, such as "-12, 30, 4", "< 0.001" or "0.71 (0.60 to 0.80)".
function numbersIn(text) {
  const plain = text.replaceAll("−", "-");
  return /^[(<>+\s-]*\d/.test(plain) ? plain.match(/-?\d+(\.\d+)?(e[+-]?\d+)?/g).map(Number) : [];
}

function compare(first, second, sign) {
  const isMissing = (text) => text === "" || text === "n/a";
  const [a, b] = [numbersIn(first), numbersIn(second)];
  const difference = a.map((number, at) => number - b[at]).find(Boolean);
  const order = difference ?? (!a.length - !b.length || alphabet.compare(first, second));
  return isMissing(first) - isMissing(second) || sign * order;
}

for (const heading of all(".sortable thead th")) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const cell = (row) => row.cells[heading.cellIndex].textContent;
    body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b), sign)));
  });
}
