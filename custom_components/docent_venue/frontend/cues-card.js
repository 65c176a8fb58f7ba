// A button for each incident in the playbooks.

import { Card, defineCard } from "/docent/frontend/card.js";
import { h } from "/docent/frontend/dom.js";
import { TABLETS } from "./visits-card.js";

class CuesCard extends Card {
  feeds = [TABLETS];

  render() {
    const { incidents = [], tablets = [] } = this.data(TABLETS) ?? {};
    const playing = tablets.flatMap(({ visit }) => (visit ? [visit.incident] : []));
    const cue = ({ id, title }) =>
      this.button(
        title[this.hass.language] ?? title.en,
        () => this.act("docent_venue.raise_incident", { incident: id }),
        {
          key: id,
          look: ["accent small", playing.includes(id) && "solid"],
          ...((!this.mayOperate || !playing.length) && { disabled: true }),
        },
      );
    return h(
      "ha-card.padded.stack",
      {},
      h("h3.soft", {}, this.t(playing.length ? "cues" : "cueNeedsVisit")),
      h("div.wrap", {}, incidents.map(cue)),
    );
  }
}

defineCard("docent-cues-card", CuesCard, "Docent incident cues");
