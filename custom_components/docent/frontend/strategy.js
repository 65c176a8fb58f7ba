// The `custom:docent` dashboard strategy: a section for each of the suite's devices.

const MEMBERS = ["docent_robots", "docent_venue", "docent_vision", "docent_chat", "docent_agents"];

const TEXT = {
  en: { stop: "Stop all robots", empty: "Add a Docent integration in Settings." },
  ko: { stop: "모든 로봇 정지", empty: "설정에서 Docent 통합구성요소를 추가하세요." },
};

function estopSection(text) {
  return {
    type: "grid",
    cards: [
      {
        type: "button",
        name: text.stop,
        icon: "mdi:alert-octagon",
        color: "red",
        grid_options: { columns: "full", rows: 2 },
        tap_action: { action: "perform-action", perform_action: "docent_robots.estop" },
      },
    ],
  };
}

function deviceSection(device, entities) {
  return {
    type: "grid",
    cards: [
      { type: "heading", heading: device.name_by_user ?? device.name },
      {
        type: "entities",
        entities: entities.map(({ entity_id }) => ({
          entity: entity_id,
          name: { type: "entity" },
        })),
      },
    ],
  };
}

class DocentStrategy extends HTMLElement {
  static async generate(_config, hass) {
    const text = TEXT[hass.language] ?? TEXT.en;
    const shown = Object.values(hass.entities).filter(
      (entity) => entity.device_id && !entity.hidden,
    );
    const sections = MEMBERS.flatMap((member) => {
      const own = shown.filter(({ platform }) => platform === member);
      return [...Map.groupBy(own, ({ device_id }) => device_id)].map(([id, entities]) =>
        deviceSection(hass.devices[id], entities),
      );
    });
    if (hass.services.docent_robots) sections.unshift(estopSection(text));
    if (!sections.length) {
      sections.push({ type: "grid", cards: [{ type: "markdown", content: text.empty }] });
    }
    return { views: [{ title: "Docent", type: "sections", max_columns: 4, sections }] };
  }
}

// The frontend replaces the element registry while it starts, so wait until it has.
await customElements.whenDefined("home-assistant");
customElements.define("ll-strategy-dashboard-docent", DocentStrategy);
