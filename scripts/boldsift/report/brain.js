// A brain that turns under the pointer or the arrow keys. Points and edges come from the page.
const outline = JSON.parse(document.getElementById("outline").textContent);
const [HIGHER, LOWER] = ["#c2410c", "#0064a0"];

for (const panel of document.querySelectorAll(".brain")) {
  const features = JSON.parse(panel.querySelector("script").textContent);
  const [canvas, slider, count, named] = panel.querySelectorAll("canvas, input, output, p.named");
  const pen = canvas.getContext("2d");
  let [turn, tilt, picked] = [-1.2, 0.25, -1];

  function project([x, y, z]) {
    const [dy, dz] = [y + 18, z - 8];
    const across = x * Math.cos(turn) - dy * Math.sin(turn);
    const depth = x * Math.sin(turn) + dy * Math.cos(turn);
    const up = dz * Math.cos(tilt) + depth * Math.sin(tilt);
    const scale = canvas.height / 200;
    return [canvas.width / 2 + scale * across, canvas.height / 2 - scale * up, depth * Math.cos(tilt) - dz * Math.sin(tilt)];
  }

  const flat = (point) => project(point).slice(0, 2);

  function draw() {
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const [x, y, away] of outline.map(project)) {
      pen.fillStyle = `rgba(91, 101, 114, ${away < 0 ? 0.09 : 0.03})`;
      pen.beginPath();
      pen.arc(x, y, 13, 0, 2 * Math.PI);
      pen.fill();
    }
    pen.fillStyle = "#1c2430";
    pen.font = "24px sans-serif";
    pen.textAlign = "center";
    for (const [side, at] of [["L", [-86, -18, 8]], ["R", [86, -18, 8]], ["front", [0, 92, 8]]]) {
      pen.fillText(side, ...flat(at));
    }
    features.slice(0, slider.value).forEach((feature, rank) => {
      const share = Math.abs(feature.weight / features[0].weight);
      const ends = feature.at.map(flat);
      pen.fillStyle = pen.strokeStyle = rank === picked ? "black" : feature.weight > 0 ? HIGHER : LOWER;
      pen.lineWidth = 1.5 + 7 * share;
      pen.beginPath();
      for (const end of ends) pen.lineTo(...end);
      pen.stroke();
      for (const end of ends) {
        pen.beginPath();
        pen.arc(...end, ends.length > 1 ? 7 : 5 + 13 * share, 0, 2 * Math.PI);
        pen.fill();
      }
    });
    count.value = slider.value;
    const chosen = features[picked];
    named.textContent = chosen
      ? `${picked + 1}. ${chosen.name}: mean weight ${chosen.weight.toPrecision(3)}`
      : "Drag to turn. Point at a feature to name it.";
  }

  function distance(feature, x, y) {
    const [[ax, ay], [bx, by] = [ax, ay]] = feature.at.map(project);
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const t = Math.min(1, Math.max(0, along));
    return Math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay));
  }

  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons) {
      turn += event.movementX / 120;
      tilt += event.movementY / 120;
    } else {
      const zoom = canvas.width / canvas.clientWidth;
      const gaps = features.slice(0, slider.value).map((f) => distance(f, event.offsetX * zoom, event.offsetY * zoom));
      picked = Math.min(...gaps) < 20 ? gaps.indexOf(Math.min(...gaps)) : -1;
    }
    draw();
  });
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    turn += step[0] / 8;
    tilt += step[1] / 8;
    draw();
  });
  slider.addEventListener("input", draw);
  draw();
}
