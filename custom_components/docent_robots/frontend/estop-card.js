// The e-stop, for anyone, and the reset, which shows what tripped and asks first.

import { Card, defineCard } from "/docent/frontend/card.js";
import { h, icon, loadSheet } from "/docent/frontend/dom.js";
import { devicesOf } from "/docent/frontend/layout.js";
import { clock } from "/docent/frontend/text.js";

const SHEET = await loadSheet(new URL("estop-card.css", import.meta.url));
const PATIENCE = 2000;
const LOOK_EVERY = 200;

/** Return the modal dialog that holds the focus, through any shadow roots. */
function openDialog() {
  let node = document.activeElement;
  while (node?.shadowRoot?.activeElement) node = node.shadowRoot.activeElement;
  while (node && !node.matches?.("dialog:modal")) {
    node = node.assignedSlot ?? node.parentNode ?? node.host;
  }
  return node;
}

/** Ask whether to reset some interlocks, each `{name, entity}`, and do it. */
export async function askToReset(card, robots) {
  const trip = ({ entity }) => card.hass.states[entity].attributes;
  const shown = robots.map((robot) => ({ ...robot, ...trip(robot) }));
  const lines = shown.map(({ name, source, since }) => {
    const time = clock(card.hass, Date.parse(since) / 1000);
    return h("p", {}, h("b", {}, name), `: ${card.code(source)}, ${time}`);
  });
  const content = [lines, h("p", {}, card.t("resetAsk"))];
  if (!(await card.confirm(card.t("resetTitle"), content, card.t("reset")))) return;
  for (const robot of shown) {
    // A trip that came while the dialog was open has not been seen.
    if (trip(robot).since !== robot.since) continue;
    await card.act("docent_robots.reset", { robot_id: robot.robot_id });
  }
}

class EstopCard extends Card {
  feeds = ["docent/status"];
  sheets = [SHEET];
  #unconfirmed = false;
  #timer;
  #twin;

  connectedCallback() {
    super.connectedCallback();
    if (!this.popover) this.#timer ??= setInterval(() => this.#stayInReach(), LOOK_EVERY);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#timer = clearInterval(this.#timer);
    this.#twin?.remove();
  }

  /** A modal dialog makes all outside it dead to the touch, so put a twin inside it. */
  #stayInReach() {
    const dialog = openDialog();
    if (!dialog) {
      if (!this.#twin?.parentNode?.open) this.#twin?.remove();
      return;
    }
    this.#twin ??= Object.assign(new EstopCard(), { popover: "manual", config: this.config });
    const twin = this.#twin;
    twin.hass = this.hass;
    if (twin.parentNode !== dialog) {
      dialog.append(twin);
      twin.showPopover();
    }
    // It lies where the hand expects it, unless it would cover the dialog's own buttons.
    const at = this.shadowRoot.querySelector(".stop").getBoundingClientRect();
    const free = dialog.getBoundingClientRect().bottom <= at.top && at.bottom <= innerHeight;
    twin.toggleAttribute("high", !free);
    twin.style.cssText = free
      ? `inset: ${at.top}px auto auto ${at.left}px; width: ${at.width}px`
      : "";
  }

  render() {
    const robots = devicesOf(this.hass, "docent_robots")
      .map(({ name, entities }) => ({ name, entity: entities.interlock }))
      .filter(({ entity }) => entity);
    this.watched = robots.map(({ entity }) => entity);
    const latched = robots.filter(({ entity }) => this.hass.states[entity]?.state === "on");
    const doubt = this.#unconfirmed || !this.hass.connected || this.stale;
    const note = doubt
      ? this.t("useHardware")
      : latched.length > 0 && this.t("latchedCount", { count: latched.length });
    const reset = () => askToReset(this, latched);
    return h(
      "div.row",
      {},
      // Never disabled, whatever is under way.
      h(
        "button.stop",
        { onclick: () => this.#stop() },
        icon("alert-octagon"),
        h(
          "span",
          {},
          h("span.label", {}, this.t("stopAll")),
          note && h("small", { role: "status" }, note),
        ),
      ),
      latched.length > 0 &&
        this.mayOperate &&
        !this.popover &&
        this.button(this.t("reset"), reset, { symbol: "lock-open-variant", look: "reset" }),
    );
  }

  async #stop() {
    const judge = (unconfirmed) => {
      this.#unconfirmed = unconfirmed;
      this.update();
    };
    const timer = setTimeout(judge, PATIENCE, true);
    const stopped = await this.act("docent_robots.estop").then(
      () => true,
      () => false,
    );
    clearTimeout(timer);
    judge(!stopped);
  }
}

defineCard("docent-estop-card", EstopCard, "Docent emergency stop");
