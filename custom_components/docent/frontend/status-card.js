// The top of every view: whether the day is open, a few figures, and the alerts.

import { Card, defineCard, pill } from "./card.js";
import { canChime, chime, wakeChime } from "./chime.js";
import { h, icon, loadSheet } from "./dom.js";
import { clock } from "./text.js";

const SHEET = await loadSheet(new URL("status-card.css", import.meta.url));
const STATUS = "docent/status";
const SHOWN = 4;
/** Seconds between the sounds of an alert that nobody has acknowledged, by priority. */
const REPEAT = { 1: 5, 2: 60 };

// Each view has a card of its own, and changing views must not sound again.
const sounded = new Map();

function sound(alerts) {
  const waiting = alerts.filter(({ acknowledged }) => !acknowledged);
  for (const id of sounded.keys()) if (!waiting.some((a) => a.id === id)) sounded.delete(id);
  const due = ({ id, priority }) => Date.now() - (sounded.get(id) ?? 0) >= REPEAT[priority] * 1000;
  if (canChime() && waiting.some(due)) {
    chime(waiting[0].priority);
    for (const { id } of waiting) sounded.set(id, Date.now());
  }
}

class StatusCard extends Card {
  feeds = [STATUS];
  sheets = [SHEET];
  #timer;
  #wake = () => wakeChime(() => this.update());

  setConfig(config) {
    super.setConfig({ figures: [], venue: true, ...config });
    this.watched = this.config.figures.map(({ entity }) => entity);
  }

  connectedCallback() {
    super.connectedCallback();
    this.#wake();
    document.addEventListener("click", this.#wake, true);
    this.#timer ??= setInterval(() => sound(this.data(STATUS)?.alerts ?? []), 500);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    document.removeEventListener("click", this.#wake, true);
    this.#timer = clearInterval(this.#timer);
  }

  render() {
    const status = this.data(STATUS);
    const alerts = status?.alerts ?? [];
    return h(
      "ha-card",
      {},
      h(
        "div.bar",
        {},
        h(
          "div.wrap.grow",
          {},
          h("h2", {}, this.hass.config.location_name),
          this.#pills(status),
          this.role === "viewer" && pill("info", this.t("role.viewer"), "eye-outline"),
        ),
        h("dl.live", {}, this.config.figures.map(this.#figure, this)),
        this.#soundButton(),
      ),
      h(
        "ul.live",
        { "aria-live": "assertive" },
        alerts.slice(0, SHOWN).map(this.#alert, this),
        alerts.length > SHOWN && h("li.soft", {}, `+${alerts.length - SHOWN}`),
      ),
    );
  }

  #pills(status) {
    if (this.stale) return pill("alarm", this.t("unreachable"), "lan-disconnect");
    if (!status || !this.config.venue) return null;
    const count = status.checks.filter((c) => c.problem && c.topic !== "docking").length;
    return [
      status.open
        ? pill("accent", this.t("open"), "door-open")
        : pill("info", this.t("closed"), "door-closed"),
      count
        ? pill("warning", this.t("toLookAt", { count }), "alert")
        : pill("good", this.t("allWell"), "check"),
    ];
  }

  #figure({ entity, label }) {
    const state = this.hass.states[entity];
    if (!state) return null;
    const value = state.state === "unknown" ? "–" : this.hass.formatEntityState(state);
    return h("div", {}, h("dt.soft", {}, label), h("dd", {}, value));
  }

  #soundButton() {
    const test = () => this.#wake().then(() => chime(2));
    if (!canChime()) {
      return this.button(this.t("enableSound"), test, { symbol: "volume-off", look: "warning" });
    }
    const label = this.t("soundOn");
    return h(
      "button.round",
      { onclick: test, title: label, "aria-label": label },
      icon("volume-high"),
    );
  }

  #alert({ id, kind, name, priority, t, acknowledged }) {
    const acknowledge = () => this.act("docent.acknowledge_alerts", { alert_id: id });
    return h(
      "li.notice",
      { key: id, class: [priority === 1 ? "alarm" : "warning", acknowledged && "taken"] },
      icon(acknowledged ? "bell-check-outline" : "bell-ring"),
      h("b.grow", {}, this.shared(`alert_${kind}`, name)),
      h("time.soft", {}, clock(this.hass, t, false)),
      acknowledged && h("span.soft", {}, this.t("acknowledged")),
      !acknowledged &&
        this.mayOperate &&
        this.button(this.t("acknowledge"), acknowledge, { key: id, look: "solid small" }),
    );
  }
}

defineCard("docent-status-card", StatusCard, "Docent status and alerts");
