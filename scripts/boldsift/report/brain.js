// Each viewer draws one layer of marks in millimetres, inside the template's outline.
const OUTLINE = JSON.parse(document.getElementById("brain-outline").textContent);
const CENTRE = [0, -18, 5];
const SIDES = { Left: [Math.PI / 2, 0], Right: [-Math.PI / 2, 0], Top: [0, Math.PI / 2], Front: [Math.PI, 0] };
const LETTERS = { L: [-88, -18, 5], R: [88, -18, 5], front: [0, 76, 5] };
const TURNS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FIRST_SHOWN = 10;
const REACH = 14; // pixels by which a press may miss a mark
const LEAST_DRAG = 6; // pixels; a press that moves less is a choice

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const coordinates = (mark) => "MNI " + mark.places.map((place) => `(${place.join(", ")})`).join(" to ");

function distanceToSegment([x, y], [ax, ay], [bx, by]) {
  const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - ax - share * (bx - ax), y - ay - share * (by - ay));
}

class Viewer {
  turn = 1.15;
  tilt = 0.3;
  chosen = -1;

  constructor(figure) {
    this.find = (selector) => figure.querySelector(selector);
    this.layers = JSON.parse(this.find("script").textContent);
    [this.menu, this.slider, this.picture, this.list] = ["select", "input", "svg", "ol"].map(this.find);
    this.menu.addEventListener("change", () => this.showLayer());
    this.slider.addEventListener("input", () => this.showMarks());
    for (const button of figure.querySelectorAll("[data-side]")) {
      button.addEventListener("click", () => this.lookFrom(...SIDES[button.dataset.side]));
    }
    this.followPointer();
    this.followKeys();
    this.showLayer();
    this.lookFrom(this.turn, this.tilt);
  }

  followPointer() {
    let press = null;
    this.picture.addEventListener("pointerdown", (event) => {
      press = { x: event.clientX, y: event.clientY, turn: this.turn, tilt: this.tilt, dragged: false };
      this.picture.setPointerCapture(event.pointerId);
    });
    this.picture.addEventListener("pointermove", (event) => {
      if (!press) return;
      const [across, down] = [event.clientX - press.x, event.clientY - press.y];
      press.dragged ||= Math.hypot(across, down) >= LEAST_DRAG;
      if (press.dragged) this.lookFrom(press.turn + across / 120, press.tilt + down / 120);
    });
    this.picture.addEventListener("pointerup", (event) => {
      if (press && !press.dragged) this.chooseAt(event);
      press = null;
    });
    this.picture.addEventListener("pointercancel", () => (press = null));
  }

  followKeys() {
    this.picture.addEventListener("keydown", (event) => {
      const step = TURNS[event.key];
      if (!step) return;
      event.preventDefault();
      this.lookFrom(this.turn + step[0] / 8, this.tilt + step[1] / 8);
    });
    this.list.addEventListener("keydown", (event) => {
      const [here, last] = [this.buttons.indexOf(event.target), this.marks.length - 1];
      const next = { ArrowDown: Math.min(last, here + 1), ArrowUp: Math.max(0, here - 1), Home: 0, End: last }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      this.choose(next);
      this.buttons[next].focus();
    });
  }

  // With no turn or tilt the brain is seen from behind, its left on the left.
  project(place) {
    const [x, y, z] = place.map((millimetres, axis) => millimetres - CENTRE[axis]);
    const across = x * Math.cos(this.turn) - y * Math.sin(this.turn);
    const away = x * Math.sin(this.turn) + y * Math.cos(this.turn);
    return [across, -z * Math.cos(this.tilt) - away * Math.sin(this.tilt)];
  }

  lookFrom(turn, tilt) {
    [this.turn, this.tilt] = [turn, Math.max(-Math.PI / 2, Math.min(Math.PI / 2, tilt))];
    const rings = OUTLINE.map((ring) => shape("polygon", { points: ring.map((place) => this.project(place)).join(" ") }));
    this.find(".brain-outline").replaceChildren(...rings);
    const letters = Object.entries(LETTERS).flatMap(([letter, place]) => {
      const [x, y] = this.project(place);
      return Math.hypot(x, y) > 60 ? [shape("text", { x, y }, letter)] : []; // else it would lie on the brain
    });
    this.find(".brain-sides").replaceChildren(...letters);
    this.drawMarks();
  }

  get layer() {
    return this.layers[this.menu.selectedIndex];
  }

  colour(mark) {
    if (!this.layer.is_signed) return "unsigned";
    return mark.value < 0 ? "lower" : "higher";
  }

  showLayer() {
    this.chosen = -1;
    this.slider.max = this.layer.marks.length;
    this.slider.value = FIRST_SHOWN;
    this.find(".brain-legend").textContent = this.layer.legend;
    this.showMarks();
  }

  showMarks() {
    this.marks = this.layer.marks.slice(0, this.slider.valueAsNumber);
    this.find("output").value = this.marks.length;
    this.buttons = this.marks.map((mark, at) =>
      element(
        "button",
        { type: "button", className: this.colour(mark), onclick: () => this.choose(at) },
        element("span", {}, `${mark.rank}. ${mark.name}`),
        element("small", {}, coordinates(mark)),
      ),
    );
    this.list.replaceChildren(...this.buttons.map((button) => element("li", {}, button)));
    this.choose(this.chosen < this.marks.length ? this.chosen : -1);
  }

  // The marks as they lie in the picture, in the order of their rank.
  placed() {
    const largest = Math.max(...this.layer.marks.map((mark) => Math.abs(mark.value))) || 1;
    return this.marks.map((mark, at) => {
      const [ends, share] = [mark.places.map((place) => this.project(place)), Math.abs(mark.value) / largest];
      return { mark, at, ends, radius: ends.length > 1 ? 0.3 + 0.8 * share : 2 + 3 * share };
    });
  }

  drawMarks() {
    // The chosen mark lies on top, and below it the others by rank.
    const placed = this.placed().sort((a, b) => (a.at === this.chosen) - (b.at === this.chosen) || b.at - a.at);
    const marks = placed.map(({ mark, at, ends, radius }) => {
      const parts = ends.map(([cx, cy]) => shape("circle", { cx, cy, r: Math.max(2, radius) }));
      const [[x1, y1], [x2, y2]] = [ends[0], ends.at(-1)];
      if (ends.length > 1) parts.unshift(shape("line", { x1, y1, x2, y2, "stroke-width": 2 * radius }));
      return shape("g", { class: at === this.chosen ? "chosen" : this.colour(mark), "data-rank": mark.rank }, ...parts);
    });
    this.find(".brain-marks").replaceChildren(...marks);
    this.find(".brain-ranks").replaceChildren(...this.ranks(placed.toReversed()));
  }

  // A number beside each mark, unless that of a mark on top of it is in the way.
  ranks(topFirst) {
    const taken = [];
    return topFirst.flatMap(({ mark, ends, radius }) => {
      const [x, y] = [(ends[0][0] + ends.at(-1)[0]) / 2, (ends[0][1] + ends.at(-1)[1]) / 2 - radius - 4];
      if (taken.some((other) => Math.hypot(other.x - x, other.y - y) < 8)) return [];
      taken.push({ x, y });
      return [shape("text", { x, y }, mark.rank)];
    });
  }

  // The marks under the pointer take turns, from the top. If it is on none, the nearest is taken.
  chooseAt(event) {
    const toScreen = this.picture.getScreenCTM();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
    const gaps = this.placed().map(({ ends, radius }) => distanceToSegment([x, y], ends[0], ends.at(-1)) - radius);
    const under = [...gaps.keys()].filter((at) => gaps[at] <= 0);
    const nearest = Math.min(...gaps);
    if (under.length) this.choose(under[(under.indexOf(this.chosen) + 1) % under.length], under.length);
    else this.choose(nearest * toScreen.a <= REACH ? gaps.indexOf(nearest) : -1);
    if (this.chosen >= 0) this.list.scrollTop = this.buttons[this.chosen].offsetTop - this.list.clientHeight / 3;
  }

  choose(at, overlapping = 1) {
    this.chosen = at;
    this.buttons.forEach((button, place) => {
      button.ariaCurrent = place === at;
      button.tabIndex = place === Math.max(0, at) ? 0 : -1; // the list is one stop for the Tab key
    });
    const mark = this.marks[at];
    const more = overlapping > 1 ? ` ${overlapping} features lie here: press again for the next.` : "";
    const words = mark ? [element("b", {}, `${mark.rank}. ${mark.name}.`), ` ${coordinates(mark)}. ${mark.details}${more}`] : ["No feature is chosen."];
    this.find(".brain-chosen").replaceChildren(...words);
    this.drawMarks();
  }
}

for (const figure of document.querySelectorAll("figure.brain")) new Viewer(figure);
