// A bot's rooms, and what each allows. A bot may have a thousand, so it shows a few.

import { Card, defineCard } from "/docent/frontend/card.js";
import { h } from "/docent/frontend/dom.js";
import { devicesOf } from "/docent/frontend/layout.js";

const BOTS = "docent_chat/bots";
const SHOWN = 12;

class RoomsCard extends Card {
  feeds = [BOTS];
  #search = "";

  render() {
    const all = devicesOf(this.hass, "docent_chat").filter(
      (device) => device.via_device_id === this.config.device_id,
    );
    const found = all.filter(({ name }) => name.toLowerCase().includes(this.#search));
    const rooms = found.slice(0, SHOWN);
    this.watched = rooms.flatMap(({ shown }) => shown);
    const oninput = ({ target }) => {
      this.#search = target.value.trim().toLowerCase();
      this.update();
    };
    const label = this.t("findRoom");
    return h(
      "ha-card",
      {},
      all.length > SHOWN &&
        h(
          "div.padded.stack",
          {},
          h("input", { type: "search", placeholder: label, "aria-label": label, oninput }),
        ),
      h("ul.list.live", {}, rooms.map(this.#room, this)),
      !found.length && h("p.soft.padded", {}, this.t("noRooms")),
      found.length > SHOWN &&
        h("p.soft.padded", {}, this.t("moreRooms", { count: found.length - SHOWN })),
    );
  }

  #room({ id, name, names, shown }) {
    const switches = shown.filter((entity) => entity.startsWith("switch."));
    return h(
      "li.padded.stack",
      { key: id, "aria-label": name },
      h("h3", {}, name),
      h(
        "div.wrap",
        {},
        switches.map((entity) => this.#switch(entity, names[entity])),
      ),
    );
  }

  #switch(entity_id, name) {
    const state = this.hass.states[entity_id];
    if (!state) return null;
    const on = state.state === "on";
    const label = typeof name === "string" ? name : this.hass.formatEntityName(state, name);
    if (this.role !== "admin") return on && h("span.pill.accent", {}, label);
    const flip = () => this.act(on ? "switch.turn_off" : "switch.turn_on", { entity_id });
    const look = ["small", on && "accent"];
    return this.button(label, flip, { key: entity_id, look, "aria-pressed": String(on) });
  }
}

defineCard("docent-rooms-card", RoomsCard);
