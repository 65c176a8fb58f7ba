// Vision's share of the console. Core's cards show all of it.

import { addFloorLayer } from "/docent/frontend/floor-card.js";
import { devicesOf, heading, section, tile } from "/docent/frontend/layout.js";
import { addText } from "/docent/frontend/text.js";

/** A browser keeps six connections to a host. With more cameras, each plays once tapped. */
const PLAYING = 4;

addText({
  confidence: ["Tracking", "추적 신뢰도"],
  nobodyDown: ["Nobody is down", "쓰러진 사람 없음"],
  zones: ["Zones", "구역"],
});

addFloorLayer({
  actions(card, { person }) {
    if (person?.presence !== "lost") return [];
    const clear = () => card.act("docent_vision.clear", { zone_id: person.zone_id ?? undefined });
    return [card.button(card.t("nobodyDown"), clear, { look: "accent solid" })];
  },
});

function cameraSection(hass, { name, entities: { live, health } }, count) {
  const streams = count <= PLAYING && hass.states[live]?.attributes.supported_features;
  const badges = health ? [{ type: "entity", entity: health }] : [];
  return section([
    { ...heading(name, "cctv"), badges },
    {
      type: "picture-entity",
      entity: live,
      camera_view: streams ? "live" : "auto",
      show_name: false,
      show_state: false,
    },
  ]);
}

export default function share({ hass, t }) {
  const devices = devicesOf(hass, "docent_vision");
  const having = (key) => devices.filter(({ entities }) => entities[key]);
  const zones = having("head_count").map(({ name, entities }) =>
    tile(entities.head_count, { name, features: [{ type: "trend-graph", hours_to_show: 8 }] }),
  );
  return {
    figures: having("tracking_confidence").map(({ entities }) => ({
      entity: entities.tracking_confidence,
      label: t("confidence"),
    })),
    views: {
      title: t("topic.cameras"),
      path: "cameras",
      sections: having("live").map((camera, _, all) => cameraSection(hass, camera, all.length)),
    },
    infrastructure: section([heading(t("zones"), "account-group"), zones]),
  };
}
