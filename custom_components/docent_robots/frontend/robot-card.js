// One robot's health, from its entities, and what an operator most often needs of it.

import { Card, defineCard, pill } from "/docent/frontend/card.js";
import { h, icon } from "/docent/frontend/dom.js";
import { devicesOf } from "/docent/frontend/layout.js";
import { askToReset } from "./estop-card.js";

const FLOOR = "docent/floor";
const PLAN = "docent/plan";
const LOW_BATTERY = 25;

/** Give a command. Say why if the gate refuses it, and return whether it took it. */
export async function command(card, robot_id, name, data) {
  const { status, reason } = await card.act("docent_robots.command", { robot_id, ...data }, true);
  const taken = status === "accepted" || status === "done";
  const values = { robot: name, capability: card.code(data.capability) };
  const answer = card.t(`tail.command_${status}`, values);
  card.toast(taken ? answer : `${answer}: ${card.code(reason)}`);
  return taken;
}

class RobotCard extends Card {
  feeds = [FLOOR, PLAN];
  #devices;

  /** Return the device. The registries seldom change, and this is drawn often. */
  get #device() {
    const { entities, devices } = this.hass;
    if (this.#devices?.entities !== entities || this.#devices.devices !== devices) {
      this.#devices = { entities, devices, all: devicesOf(this.hass, "docent_robots") };
    }
    return this.#devices.all.find(({ id }) => id === this.config.device_id);
  }

  render() {
    const device = this.#device;
    if (!device) return null;
    this.watched = Object.values(device.entities);
    const state = (key) => this.hass.states[device.entities[key]];
    const is = (key, ...values) => values.includes(state(key)?.state);
    const text = (key) => state(key) && this.hass.formatEntityState(state(key));
    const known = (key) => !is(key, undefined, "none", "unknown", "unavailable");

    const offline = !is("connection", "online", "degraded");
    const latched = is("interlock", "on");
    const zone = this.data(PLAN)?.zones.find(({ id }) => is("zone", id));
    const notices = [
      offline && ["alarm", "lan-disconnect", this.code("offline")],
      latched && ["alarm", "alert-octagon", this.code(state("interlock").attributes.source)],
      known("faults") && ["alarm", "alert", text("faults")],
      is("connection", "degraded") && ["warning", "wifi-alert", text("connection")],
      is("in_service", "off") && ["warning", "wrench", this.code("out_of_service")],
      known("waiting") && [
        "warning",
        "timer-sand",
        this.t("heldUp", { reason: this.code(state("waiting").state) }),
      ],
    ].filter(Boolean);
    const doing = [
      known("action") && text("action"),
      zone?.name,
      known("attached_session") && this.t("serving"),
    ];
    return h(
      "ha-card.padded.stack.live",
      { role: "group", "aria-label": device.name },
      h(
        "div.row",
        {},
        h("span.badge", { class: offline || latched ? "alarm" : "robot" }, icon("robot")),
        h(
          "div.grow",
          {},
          h("h3", {}, device.name),
          h("p.soft", {}, doing.filter(Boolean).join(" · ")),
        ),
        this.#battery(device),
      ),
      notices.map(([tone, symbol, words]) => h("p.notice", { class: tone }, icon(symbol), words)),
      this.mayOperate &&
        h("div.wrap", { key: "buttons" }, this.#buttons(device, state("interlock"))),
    );
  }

  #battery({ shown }) {
    const battery = shown
      .map((id) => this.hass.states[id])
      .find((s) => s?.attributes.device_class === "battery");
    const charge = Number.parseFloat(battery?.state);
    if (Number.isNaN(charge)) return null;
    const tens = Math.max(1, Math.round(charge / 10)) * 10;
    const symbol = tens < 100 ? `battery-${tens}` : "battery";
    return pill(charge < LOW_BATTERY ? "warning" : "good", `${charge}%`, symbol);
  }

  #buttons({ name, entities }, interlock) {
    const id = interlock?.attributes.robot_id;
    const can = this.data(FLOOR)?.robots.find((robot) => robot.id === id)?.capabilities ?? [];
    if (interlock?.state === "on") {
      const reset = () => askToReset(this, [{ name, entity: entities.interlock }]);
      return this.button(this.t("reset"), reset, { symbol: "lock-open-variant", look: "small" });
    }
    const give = (capability) => () => command(this, id, name, { capability });
    const lock = async () => {
      const asked = this.t("lockAsk", { name });
      if (await this.confirm(this.t("approveLock"), asked, this.t("approve"), false))
        await give("lock")();
    };
    return [
      ["stop", "halt", "stop", give("stop")],
      ["dock", "dock", "ev-station", give("dock")],
      ["lock", "approveLock", "lock-check", lock],
    ]
      .filter(([capability]) => can.includes(capability))
      .map(([, label, symbol, run]) => this.button(this.t(label), run, { symbol, look: "small" }));
  }
}

defineCard("docent-robot-card", RobotCard);
