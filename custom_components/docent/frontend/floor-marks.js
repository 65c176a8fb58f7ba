// People and robots on the live floor plan.

import { h } from "./dom.js";

const degrees = (yaw) => (-yaw * 180) / Math.PI;

export const isDown = (person) => person.presence === "lost" || person.fallen;

export function personKind(person) {
  if (isDown(person)) return "down";
  return person.session_id ? "visitor" : "bystander";
}

function tag(text, y) {
  return text && h("text.tag", { y }, text);
}

export function drawPerson(view, person, label, props) {
  const kind = personKind(person);
  return h(
    "g.person",
    { key: person.id, class: [kind, person.presence], style: view.place(person.at), ...props },
    h("circle.doubt", { r: view.length(person.radius) }),
    h("circle.dot", { r: kind === "bystander" ? 4.5 : 7 }),
    tag(label, -13),
  );
}

/** Draw what lies under everyone: the route, and the rings that people are kept from. */
export function drawReach(view, robot) {
  const { id, at, route } = robot;
  const [x, y] = view.pixel(route.at(-1) ?? at);
  return h(
    "g.reach",
    { key: id, class: robotTone(robot) },
    h(
      "g.moving",
      { style: view.place(at) },
      h("circle.outer", { r: view.length(robot.keep_clear) }),
      h("circle.inner", { r: view.length(robot.inner_ring) }),
    ),
    route.length > 0 && [
      h("polyline.route", { points: view.points([at, ...route]) }),
      h("circle.goal", { cx: x, cy: y, r: 4.5 }),
    ],
  );
}

function robotTone({ latched, online, waiting }) {
  if (!online) return "info gone";
  if (latched) return "alarm";
  return waiting ? "robot waiting" : "robot";
}

export function drawRobot(view, robot, label) {
  const r = Math.max(9, Math.min(16, view.length(robot.radius)));
  const nose = `M${r * 0.62} 0L${-r * 0.42} ${r * 0.48}L${-r * 0.16} 0L${-r * 0.42} ${-r * 0.48}Z`;
  return h(
    "g.machine",
    { key: robot.id, class: robotTone(robot), style: view.place(robot.at), "data-id": robot.id },
    h("circle.doubt", { r: view.length(robot.radius + robot.uncertainty) }),
    h("circle.dot", { r }),
    h("path.nose", { d: nose, transform: `rotate(${degrees(robot.yaw)})` }),
    tag(label, -r - 7),
  );
}
