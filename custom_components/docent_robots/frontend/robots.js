// The robots' share of the console.

import { addFloorLayer } from "/docent/frontend/floor-card.js";
import { deviceSection, devicesOf, heading, section } from "/docent/frontend/layout.js";
import "./estop-card.js";
import { command } from "./robot-card.js";
import "./text.js";

const MAX_OFFERED = 6;

addFloorLayer({
  actions(card, { at: [x, y], zone, person, robots }) {
    if (person) return [];
    return robots
      .filter((robot) => robot.capabilities.includes("goto") && robot.zones.includes(zone?.id))
      .sort((a, b) => b.ready - a.ready)
      .slice(0, MAX_OFFERED)
      .map(({ id, name }) => {
        async function send() {
          if (await command(card, id, name, { capability: "goto", x, y })) card.choose();
        }
        return card.button(card.t("send", { name }), send, { look: "robot solid" });
      });
  },
});

export default function share({ hass, role, t }) {
  const robots = devicesOf(hass, "docent_robots");
  const graph = {
    type: "history-graph",
    hours_to_show: 8,
    min_y_axis: 0,
    max_y_axis: 100,
    entities: robots.flatMap(({ name, shown }) =>
      shown
        .filter((id) => hass.states[id]?.attributes.device_class === "battery")
        .map((entity) => ({ entity, name })),
    ),
  };
  return {
    footer: { type: "custom:docent-estop-card" },
    beside: [
      heading(t("topic.robots"), "robot"),
      ...robots.map(({ id }) => ({ type: "custom:docent-robot-card", device_id: id })),
    ],
    views: {
      title: t("topic.robots"),
      path: "robots",
      sections: robots.map((robot) => deviceSection(robot, role, "robot")),
    },
    infrastructure:
      graph.entities.length > 0 && section([heading(t("topic.batteries"), "battery-high"), graph]),
  };
}
