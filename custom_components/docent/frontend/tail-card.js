// What happened lately and why. An event's words are `tail.EVENT`, and a code's `code.CODE`.

import { Card, defineCard } from "./card.js";
import { h, loadSheet } from "./dom.js";
import { clock } from "./text.js";

const SHEET = await loadSheet(new URL("tail-card.css", import.meta.url));
const TAIL = "docent/tail";
const CODED = ["capability", "reason", "tool", "by"];
const FILTERS = {
  all: () => true,
  robots: ({ values }) => "robot" in values || "tool" in values,
  visits: ({ values }) => "tablet" in values,
  problems: ({ level }) => level === "warning" || level === "alarm",
};

class TailCard extends Card {
  feeds = [TAIL];
  sheets = [SHEET];
  #filter = "all";

  render() {
    const notes = (this.data(TAIL) ?? []).filter(FILTERS[this.#filter]);
    return h(
      "ha-card",
      {},
      h("div.wrap.padded", {}, Object.keys(FILTERS).map(this.#choice, this)),
      h("ol.live", { tabindex: 0, "aria-label": this.t("events") }, notes.map(this.#note, this)),
      !notes.length && h("p.soft.padded", {}, this.t("noEvents")),
    );
  }

  #choice(filter) {
    const onclick = () => {
      this.#filter = filter;
      this.update();
    };
    const pressed = String(filter === this.#filter);
    return h("button.small", { onclick, "aria-pressed": pressed }, this.t(`filter.${filter}`));
  }

  #note({ id, t, event, level, values }) {
    const words = { ...values };
    for (const name of CODED) if (name in words) words[name] = this.code(words[name]);
    const what = values.alert
      ? this.t("tail.alert", { title: this.shared(`alert_${values.alert}`, values.name) })
      : this.t(`tail.${event}`, words);
    const why = [words.reason, "x" in words && `${words.x}, ${words.y}`, words.by].filter(Boolean);
    return h(
      "li",
      { key: id, class: level },
      h("div.grow", {}, h("p", {}, what), why.length > 0 && h("p.soft", {}, why.join(" · "))),
      h("time.soft", {}, clock(this.hass, t)),
    );
  }
}

defineCard("docent-tail-card", TailCard, "Docent event tail");
