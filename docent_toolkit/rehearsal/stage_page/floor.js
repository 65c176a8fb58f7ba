// The floor plan: the true positions, and people to drag about. SVG's y runs down.

import { api, poll } from "./api.js";

const MARGIN = 1.5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const svg = document.querySelector("#floor");
const pace = document.querySelector("#pace");
const remove = document.querySelector("#remove");
const markers = { person: new Map(), robot: new Map() };
let people = {};
let selected;

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function floorPoint({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return { x, y: -y };
}

const pathOf = (name) => `people/${encodeURIComponent(name)}`;
const walk = (name, to) => api("PUT", pathOf(name), { ...to, speed: Number(pace.value) });

/** Return a name that nobody on the floor has. */
export function freeName(kind) {
  let number = 1;
  while (`${kind}-${number}` in people) number += 1;
  return `${kind}-${number}`;
}

function select(name) {
  selected = name;
  remove.disabled = !name;
  for (const [other, marker] of markers.person) marker.classList.toggle("selected", other === name);
}

function drag(name, marker, down) {
  const { x, y } = people[name];
  const route = draw(svg, "line", { class: "route", x1: x, y1: -y, x2: x, y2: -y });
  let goal;
  marker.setPointerCapture(down.pointerId);
  marker.onpointermove = (event) => {
    goal = floorPoint(event);
    route.setAttribute("x2", goal.x);
    route.setAttribute("y2", -goal.y);
  };
  marker.onlostpointercapture = () => {
    marker.onpointermove = null;
    route.remove();
    if (goal) walk(name, goal);
  };
}

function drawPerson(name) {
  const marker = draw(svg, "g", { class: "person", tabindex: 0, "aria-label": name });
  draw(marker, "circle", { r: 0.32 });
  marker.onfocus = () => select(name);
  marker.onpointerdown = (event) => drag(name, marker, event);
  marker.onkeydown = (event) => {
    if (event.key === "Delete") remove.click();
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    walk(name, { x: people[name].x + dx, y: people[name].y + dy });
  };
  return marker;
}

function drawRobot() {
  const marker = draw(svg, "g", { class: "robot" });
  draw(marker, "path", { d: "M-.55 -.28H.3L.62 0 .3 .28H-.55Z" });
  return marker;
}

function place(drawn, things, create) {
  for (const [name, marker] of drawn) {
    if (name in things) continue;
    marker.remove();
    drawn.delete(name);
  }
  for (const [name, { x, y, yaw = 0 }] of Object.entries(things)) {
    if (!drawn.has(name)) {
      drawn.set(name, create(name));
      draw(drawn.get(name), "text", { y: -0.7 }, name);
    }
    const marker = drawn.get(name);
    marker.setAttribute("transform", `translate(${x} ${-y})`);
    marker.firstChild.setAttribute("transform", `rotate(${(-yaw * 180) / Math.PI})`);
  }
}

function bounds(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export function showFloor({ zones, keep_out, spots }) {
  const outline = ({ corners }) => corners.map(([x, y]) => `${x},${-y}`).join(" ");
  for (const zone of zones) {
    const [left, , right, top] = bounds(zone.corners);
    draw(svg, "polygon", { class: "zone", points: outline(zone) });
    draw(svg, "text", { class: "zone-name", x: (left + right) / 2, y: 1 - top }, zone.name);
  }
  for (const area of keep_out) draw(svg, "polygon", { class: "keep-out", points: outline(area) });
  for (const { name, x, y } of spots) {
    draw(svg, "circle", { class: "spot", cx: x, cy: -y, r: 0.6 });
    draw(svg, "text", { x, y: 1.15 - y }, name);
  }
  const points = [...zones.flatMap(({ corners }) => corners), ...spots.map(({ x, y }) => [x, y])];
  const [left, bottom, right, top] = bounds(points);
  const size = [right - left + 2 * MARGIN, top - bottom + 2 * MARGIN];
  svg.setAttribute("viewBox", [left - MARGIN, -top - MARGIN, ...size].join(" "));

  const addBystander = (at) => api("PUT", pathOf(freeName("bystander")), at);
  svg.ondblclick = (event) => addBystander(floorPoint(event));
  document.querySelector("#bystander").onclick = () =>
    addBystander({ x: left + Math.random() * (right - left), y: bottom });
  remove.onclick = () => api("DELETE", pathOf(selected));

  poll(100, async () => {
    people = await api("GET", "people");
    place(markers.person, people, drawPerson);
    place(markers.robot, await api("GET", "robots"), drawRobot);
    if (!(selected in people)) select(undefined);
  });
}
