// The readiness check, and opening and closing the day.

import { Card, defineCard, pill } from "./card.js";
import { h, icon, loadSheet } from "./dom.js";
import { clock } from "./text.js";

const SHEET = await loadSheet(new URL("day-card.css", import.meta.url));
const STATUS = "docent/status";
const SYMBOLS = {
  setup: "cog",
  cameras: "cctv",
  calibration: "crosshairs-gps",
  robots: "robot",
  batteries: "battery-high",
  tablets: "tablet",
  model: "creation",
  docking: "ev-station",
};

class DayCard extends Card {
  feeds = [STATUS];
  sheets = [SHEET];

  render() {
    const status = this.data(STATUS);
    if (!status) return null;
    const { open, since, checks } = status;
    const shown = checks.filter(({ topic }) => !open || topic !== "docking");
    // Asked for now, so that the words are there when a dialog needs them.
    this.shared("problem_offline");
    return [
      h(
        "ha-card.padded.wrap",
        {},
        h(
          "span.badge",
          { class: open ? "accent" : "info" },
          icon(open ? "door-open" : "door-closed"),
        ),
        h(
          "div.grow",
          {},
          h("h2", {}, this.t(open ? "open" : "closed")),
          since && h("p.soft", {}, this.t("since", { time: clock(this.hass, since, false) })),
        ),
        this.mayOperate && [
          this.button(this.t("checkNow"), () => this.#checkNow(), { symbol: "clipboard-check" }),
          open
            ? this.button(this.t("closeDay"), () => this.#close(), { look: "accent solid" })
            : this.button(this.t("openDay"), () => this.#open(), { look: "accent solid" }),
        ],
      ),
      h("div.topics.live", {}, [...Map.groupBy(shown, (c) => c.topic)].map(this.#topic, this)),
    ];
  }

  #topic([topic, checks]) {
    const passed = checks.filter(({ problem }) => !problem).length;
    const tone = passed === checks.length ? "good" : "warning";
    return h(
      "ha-card.padded.stack",
      { key: topic, role: "group", "aria-label": this.t(`topic.${topic}`) },
      h(
        "div.row",
        {},
        h("span.badge", { class: tone }, icon(SYMBOLS[topic])),
        h("h3.grow", {}, this.t(`topic.${topic}`)),
        pill(tone, `${passed} / ${checks.length}`),
      ),
      checks.map(({ name, problem, detail }) =>
        h(
          "div.check",
          { class: problem ? "warning" : "good" },
          icon(problem ? "alert-circle" : "check"),
          h("div.grow", {}, name, problem && h("p.soft", {}, this.shared(`problem_${problem}`))),
          h("span.soft", {}, detail),
        ),
      ),
    );
  }

  /** Return the problems as a dialog's content, or null when there are none. */
  async #problems() {
    const { ready, problems } = await this.act("docent.check_readiness", {}, true);
    const line = ({ name, problem }) =>
      h("p", {}, h("b", {}, name), ": ", this.shared(`problem_${problem}`));
    return ready ? null : problems.map(line);
  }

  async #checkNow() {
    const problems = await this.#problems();
    if (problems) await this.tell(this.t("notReady"), problems);
    else this.toast(this.t("allWell"));
  }

  async #open() {
    const problems = await this.#problems();
    if (!problems || (await this.confirm(this.t("notReady"), problems, this.t("openAnyway")))) {
      await this.act("docent.open_day", { force: true });
    }
  }

  async #close() {
    if (await this.confirm(this.t("closeDay"), this.t("closeAsk"), this.t("closeDay"))) {
      await this.act("docent.close_day");
    }
  }
}

defineCard("docent-day-card", DayCard, "Docent day");
