"use strict";

// proof.c writes the sheet's data. Its text enters the page only through textContent.
const byId = (id) => document.getElementById(id);
const sheet = JSON.parse(byId("sheet").textContent);
const frames = sheet.frames;
const finished = frames.filter((frame) => frame.state === "done");
const controls = byId("controls").elements;
const correction = byId("correction").elements;
const viewer = byId("viewer");

const NOTICEABLE_DRIFT = 3; // CIE 1976 colour difference, which shows between neighbours
const NOTICEABLE_CHANGE = 4; // levels of 255 beyond the usual change
const NOTICEABLE_CLIPPING = 0.005; // share of the pixels, about a forehead's highlight
const OUTLIER = 3; // times the median deviation
const DRIFT_GAIN = 4; // by which the bar under a frame exaggerates
const FULL_SIZE_DELAY = 150; // ms, so that a held arrow key decodes no large files

let shown = frames; // as filtered and sorted
let current = null; // the frame in the viewer
let view = "after";
let fullSizeTimer = 0;

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function fromTemplate(id) {
  return byId(id).content.firstElementChild.cloneNode(true);
}

function median(numbers) {
  return [...numbers].sort((a, b) => a - b)[numbers.length >> 1] ?? 0;
}

// Colour

const toLinear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
const fromLinear = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
// From linear sRGB to XYZ under D50, each row divided by that of white.
const TO_XYZ = [
  [0.4523, 0.3994, 0.1483],
  [0.2225, 0.7169, 0.0606],
  [0.0169, 0.1177, 0.8654],
];

function toLab(levels) {
  const linear = levels.map((level) => toLinear(level / 255));
  const [x, y, z] = TO_XYZ.map((row) => dot(row, linear)).map((t) =>
    t > 216 / 24389 ? Math.cbrt(t) : (841 / 108) * t + 4 / 29,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

// The gains of red, green and blue, as in bhl_light_of_trims() of core/map/light.c.
function gainsOf({ exposure, warmth, tint }) {
  const cast = [warmth / 2, -tint, -warmth / 2].map((stops) => 2 ** stops);
  return cast.map((gain) => (2 ** exposure * gain) / dot(TO_XYZ[1], cast));
}

// bhl_light_curve() on an sRGB value from 0 to 1. Two such curves make one whose gain is their
// product, so a result that has been trimmed already needs just the ratio of the gains.
function applyGain(value, gain) {
  const SHOULDER = 0.5;
  const y = toLinear(value);
  return fromLinear(Math.min((gain * y) / (1 + SHOULDER * (gain - 1) * y), 1));
}

// What stands out in the shoot

function findOutliers() {
  const measured = finished.filter((frame) => frame.surround);
  const colours = measured.map((frame) => toLab(frame.surround));
  const usual = [0, 1, 2].map((k) => median(colours.map((lab) => lab[k])));
  measured.forEach((frame, i) => {
    frame.offset = colours[i].map((value, k) => value - usual[k]);
    frame.drift = Math.hypot(...frame.offset);
  });

  const drift = median(measured.map((frame) => frame.drift));
  const change = median(measured.map((frame) => frame.change));
  const spread = median(measured.map((frame) => Math.abs(frame.change - change)));
  for (const frame of measured) {
    frame.drifts = frame.drift > Math.max(NOTICEABLE_DRIFT, OUTLIER * drift);
    frame.changed = frame.change - change > Math.max(NOTICEABLE_CHANGE, OUTLIER * spread);
    frame.clipped = frame.clipping > NOTICEABLE_CLIPPING;
  }
}

const isHeldUp = (frame) => frame.state === "failed" || frame.state === "waiting";

const FILTERS = {
  all: ["All", () => true],
  drift: ["Drift", (frame) => frame.drifts],
  doubt: ["Doubtful", (frame) => frame.doubtful],
  change: ["Large change", (frame) => frame.changed],
  clipping: ["New clipping", (frame) => frame.clipped],
  remarks: ["Remarks", (frame) => frame.remarks?.length],
  failure: ["Failed or waiting", isHeldUp],
};

// The highest comes first, and equals stay in the order of their names.
const RANKS = {
  name: () => 0,
  drift: (frame) => frame.drift ?? -1,
  doubt: (frame) => (frame.state === "done" ? frame.doubtful + 1 - frame.confidence : -1),
  change: (frame) => frame.change ?? -1,
  clipping: (frame) => frame.clipping ?? -1,
  failure: (frame) => ["done", "queued", "waiting", "failed"].indexOf(frame.state),
};

// Corrections. frame.edits holds the keys that the viewer has set, and their values as text.

const trimOf = (frame, key) => Number(frame.edits[key] ?? frame.trims?.[key] ?? 0);
const isEdited = (frame) => Object.keys(frame.edits).length > 0;

// A page that is opened as a file may not read its pictures' pixels, but it may filter them.
function previewFilter(frame) {
  frame.curves?.remove();
  if (!sheet.trims.some(({ key }) => key in frame.edits)) return "";
  const gains = (of) =>
    gainsOf(Object.fromEntries(sheet.trims.map(({ key }) => [key, trimOf(of, key)])));
  const [wanted, applied] = [gains(frame), gains({ ...frame, edits: {} })];
  frame.curves = document.body.appendChild(fromTemplate("curves"));
  frame.curves.querySelectorAll("[type=table]").forEach((curve, k) => {
    // Browsers round the table's output down.
    const level = (_, i) => applyGain(i / 255, wanted[k] / applied[k]) + 0.5 / 255;
    curve.setAttribute("tableValues", Array.from({ length: 256 }, level).join(" "));
  });
  const id = (frame.curves.firstElementChild.id = `curves-${frames.indexOf(frame)}`);
  return `url(#${id})`;
}

// Keys of the job must stand above the first section, so the edits go first.
function sidecarText(frame) {
  const edits = Object.entries(frame.edits).map(([key, value]) => `${key} = ${value}`);
  const kept = (frame.settings ?? []).filter((line) => !(line.split(" ")[0] in frame.edits));
  return [...edits, ...kept].map((line) => `${line}\n`).join("");
}

const sidecarName = (frame) => frame.sidecar ?? `${frame.name}.bhl`;

function saveSidecar() {
  if (!isEdited(current)) return;
  // To the name of a file of any type of text, browsers would add .txt.
  const file = new Blob([sidecarText(current)], { type: "application/octet-stream" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: sidecarName(current) }).click();
}

function setEdits(edits) {
  current.edits = edits;
  current.filter = previewFilter(current);
  drawTile(current);
  drawCorrection();
}

function readCorrection({ target }) {
  const edits = { ...current.edits };
  delete edits[target.name];
  if (target.checked) edits[target.name] = "yes";
  else if (target.type === "range" && +target.value !== (current.trims?.[target.name] ?? 0))
    edits[target.name] = target.value;
  setEdits(edits);
}

// The grid

function badgeOf(frame) {
  if (isEdited(frame)) return frame.edits.skip ? "left out" : "preview";
  if (frame.state !== "done") return frame.state === "queued" ? "to do" : frame.state;
  return frame.doubtful ? "doubtful" : frame.drifts ? "drift" : "";
}

function drawTile(frame) {
  const [picture, , , badge] = frame.tile.children;
  const before = controls.before.checked;
  frame.tile.classList.toggle("edited", isEdited(frame));
  badge.textContent = badgeOf(frame);
  picture.hidden = !frame.after;
  if (frame.after) picture.src = frame[before ? "before" : "after"].small;
  picture.style.filter = before ? "" : frame.filter;
}

function makeTile(frame) {
  Object.assign(frame, { tile: fromTemplate("tile"), edits: {}, filter: "" });
  const [, bar, caption] = frame.tile.children;
  frame.tile.classList.add(frame.state);
  frame.tile.title = caption.textContent = frame.name;
  frame.tile.onclick = () => show(frame);
  if (frame.offset) {
    const [l, a, b] = frame.offset.map((value) => DRIFT_GAIN * value);
    bar.style.background = `lab(${50 + l} ${a} ${b})`;
  }
  drawTile(frame);
}

function arrange() {
  const [, wanted] = FILTERS[controls.filter.value];
  const rank = RANKS[controls.sort.value];
  const fold = (text) => text.normalize().toLowerCase();
  const search = fold(controls.search.value.trim());
  shown = frames.filter((frame) => wanted(frame) && fold(frame.name).includes(search));
  shown.sort((a, b) => rank(b) - rank(a));
  byId("grid").replaceChildren(...shown.map((frame) => frame.tile));
  byId("empty").hidden = shown.length > 0;
}

function onControl({ target }) {
  if (target.name === "size") byId("grid").style.setProperty("--tile", `${target.value}px`);
  else if (target.name === "before") frames.forEach(drawTile);
  else arrange();
}

// The viewer

function warningsOf(frame) {
  return [
    frame.cause && `${frame.state === "failed" ? "Failed" : "Waiting"}: ${frame.cause}`,
    frame.state === "queued" && "This frame is still to do.",
    frame.doubtful && "The match has low confidence, so check this frame.",
    frame.drifts && "Its backdrop differs from that of most frames.",
    ...(frame.remarks ?? []),
  ].filter(Boolean);
}

function factsOf(frame) {
  if (frame.state !== "done") return [];
  const steps = [frame.evened && "match to the hero", frame.intent !== "none" && frame.intent];
  return [
    ["Intent", steps.filter(Boolean).join(", then ") || "none"],
    ["Confidence", frame.confidence.toFixed(2)],
    frame.surround && ["Drift", `${frame.drift.toFixed(1)} ΔE from the usual backdrop`],
    frame.surround && ["Change", `${frame.change.toFixed(1)} levels of 255`],
    frame.surround && ["New clipping", `${(100 * frame.clipping).toFixed(1)}% of the pixels`],
    ["Source", `${frame.width} × ${frame.height}`],
    ["Time", frame.times],
  ].filter(Boolean);
}

// The thumbnail shows at once. The file itself takes its place if the browser can read it.
function makeLayer(name, { small }) {
  const layer = Object.assign(document.createElement("div"), { id: `${name}-layer` });
  layer.append(Object.assign(new Image(), { src: small, alt: name }));
  return layer;
}

function loadFullSize(frame) {
  for (const name of ["after", "before", "example"].filter((name) => frame[name]?.full)) {
    const layer = byId(`${name}-layer`);
    const picture = Object.assign(new Image(), { src: frame[name].full, alt: name });
    picture.onload = () => layer.replaceChildren(picture);
  }
}

function setView(name) {
  view = current[name] ? name : "after";
  for (const button of byId("views").children) {
    button.disabled = !current[button.value];
    button.ariaPressed = button.value === view;
    byId(`${button.value}-layer`)?.classList.toggle("shown", button.value === view);
  }
}

function drawCorrection() {
  for (const { key } of sheet.trims) {
    const value = trimOf(current, key);
    correction[key].value = value;
    correction[key].previousElementSibling.value = `${value > 0 ? "+" : ""}${value.toFixed(2)} stops`;
  }
  correction.skip.checked = "skip" in current.edits;
  byId("trims").hidden = !current.after;
  if (current.after) byId("after-layer").style.filter = current.filter;
  byId("save").disabled = byId("reset").disabled = !isEdited(current);
  byId("sidecar").hidden = byId("advice").hidden = !isEdited(current);
  byId("sidecar").textContent = sidecarText(current);
  byId("advice").textContent =
    `Save this as ${sidecarName(current)} in ${document.title}.` +
    (current.sidecar ? " It has the settings of the file that is there, but not its comments." : "");
}

const addressOf = (frame) => `#${encodeURIComponent(frame.name)}`;

function show(frame) {
  current = frame;
  const names = ["before", "after", "example"].filter((name) => frame[name]);
  const links = (frame.outputs ?? []).map(({ name, address }) =>
    Object.assign(element("a", name), { href: address }),
  );
  byId("stage").replaceChildren(...names.map((name) => makeLayer(name, frame[name])));
  byId("name").textContent = frame.name;
  byId("position").textContent = `${shown.indexOf(frame) + 1} of ${shown.length}`;
  byId("warnings").replaceChildren(...warningsOf(frame).map((text) => element("li", text)));
  byId("facts").replaceChildren(
    ...factsOf(frame).flatMap(([term, text]) => [element("dt", term), element("dd", text)]),
  );
  byId("links").replaceChildren(...links);
  // A sidecar that could not be read to its end cannot be written again without loss.
  byId("correction").hidden = !frame.settings;
  setView(view);
  drawCorrection();
  clearTimeout(fullSizeTimer);
  fullSizeTimer = setTimeout(loadFullSize, FULL_SIZE_DELAY, frame);
  if (!viewer.open) viewer.showModal();
  // So that reloading the page shows the same frame, as it has been redone.
  history.replaceState(null, "", addressOf(frame));
}

function step(by) {
  const frame = shown[shown.indexOf(current) + by];
  if (frame) show(frame);
}

// The keyboard

const VIEWER_KEYS = {
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  " ": () => setView(view === "after" ? "before" : "after"),
  b: () => setView("before"),
  a: () => setView("after"),
  e: () => setView("example"),
  s: saveSidecar,
  r: () => setEdits({}),
};

function moveInGrid(by) {
  const index = shown.findIndex((frame) => frame.tile === document.activeElement);
  shown[index < 0 ? 0 : index + by]?.tile.focus();
}

const columns = () => getComputedStyle(byId("grid")).gridTemplateColumns.split(" ").length;
const GRID_KEYS = {
  arrowleft: () => moveInGrid(-1),
  arrowright: () => moveInGrid(1),
  arrowup: () => moveInGrid(-columns()),
  arrowdown: () => moveInGrid(columns()),
  b: () => controls.before.click(),
};

// A field keeps the keys that it has a use for.
function belongsToField({ target, key }) {
  if (target.type === "search" || target.tagName === "SELECT") return true;
  if (target.type === "checkbox") return key === " ";
  return target.tagName === "INPUT" && key.startsWith("Arrow");
}

function onKey(event) {
  const action = (viewer.open ? VIEWER_KEYS : GRID_KEYS)[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToField(event)) return;
  event.preventDefault();
  action();
}

// Start

function makeControls() {
  for (const [value, [title, wanted]] of Object.entries(FILTERS)) {
    const count = frames.filter(wanted).length;
    const label = byId("filters").appendChild(element("label", ""));
    const choice = { type: "radio", name: "filter", value, checked: value === "all", disabled: !count };
    label.append(Object.assign(document.createElement("input"), choice));
    label.append(element("span", `${title} ${count}`));
  }
  for (const { key, min, max } of sheet.trims) {
    const [title, , slider] = byId("trims").appendChild(fromTemplate("trim")).children;
    title.textContent = key;
    Object.assign(slider, { name: key, min, max });
  }
}

findOutliers();
makeControls();
frames.forEach(makeTile);
arrange();
byId("counts").textContent = sheet.counts;
byId("decisions").textContent = sheet.decisions.join(" ");

for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
byId("controls").oninput = onControl;
byId("correction").oninput = (event) => {
  readCorrection(event);
  setView("after");
};
// After a drag, the arrow keys are to step through the frames again.
byId("correction").onpointerup = () => byId("stage").focus();
byId("views").onclick = ({ target }) => setView(target.closest("button")?.value ?? view);
byId("stage").onclick = VIEWER_KEYS[" "];
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("close").onclick = () => viewer.close();
byId("save").onclick = saveSidecar;
byId("reset").onclick = () => setEdits({});
viewer.onclose = () => {
  history.replaceState(null, "", location.pathname);
  current.tile.focus();
};
document.onkeydown = onKey;
frames.filter((frame) => addressOf(frame) === location.hash).forEach(show);
