// The live floor plan. Members say what a tap on it can do.

import { Card, defineCard, pill } from "./card.js";
import { h, icon, loadSheet } from "./dom.js";
import { feed } from "./feed.js";
import { drawPerson, drawReach, drawRobot, isDown, personKind } from "./floor-marks.js";
import {
  centre,
  drawPlan,
  followWidth,
  holds,
  PLAN_SHEET,
  Projection,
  pictureUrl,
} from "./plan.js";

const SHEET = await loadSheet(new URL("floor-card.css", import.meta.url));
const FLOOR = "docent/floor";
const PLAN = "docent/plan";
const FINGER = 18;
const MENU = 220;
/** Above this many people, marks jump to their places, which costs far less to paint. */
const GLIDING = 25;
/** The height that the console's bars take from the window. */
const CHROME = 350;

const layers = [];

/**
 * Let a member add to the plan, with any of:
 *   feed                   one more feed to follow
 *   label(card, person)    what to call someone
 *   actions(card, choice)  buttons for the chosen `{at, zone, person, robots}`
 */
export const addFloorLayer = (layer) => layers.push(layer);

class FloorCard extends Card {
  feeds = [FLOOR, PLAN, ...layers.flatMap((layer) => layer.feed ?? [])];
  sheets = [PLAN_SHEET, SHEET];
  #chosen;

  constructor() {
    super();
    followWidth(this);
  }

  choose(chosen) {
    this.#chosen = chosen;
    this.update();
  }

  render() {
    const [plan, floor] = [this.data(PLAN), this.data(FLOOR)];
    if (plan === null) return h("ha-card.padded.soft", {}, this.t("noPlan"));
    if (!plan || !floor || !(this.width > 0)) return h("ha-card", {});
    const height = this.config.height ?? Math.max(360, innerHeight - CHROME);
    const view = new Projection(plan, this.width, height);
    const robots = floor.robots.filter(({ at }) => at);
    const choice = this.#choice(plan, floor);
    const seconds = Math.round((Date.now() - feed(FLOOR).heard) / 1000);
    const blind = Object.values(plan.unseen ?? {}).flat();
    return h(
      "ha-card",
      {},
      h(
        "svg.live",
        {
          width: view.width,
          height: view.height,
          class: [floor.people.length <= GLIDING && "gliding", this.mayOperate && "tappable"],
          role: "group",
          "aria-label": this.t("floor"),
          onclick: (event) => this.#tap(view, floor, event),
        },
        drawPlan(view, plan, pictureUrl(this, plan.picture), (zone) =>
          headCount(plan, floor, zone),
        ),
        h("path.blind", { d: blind.map((ring) => `M${view.points(ring)}Z`).join("") }),
        h("g", {}, this.mayOperate && plan.zones.map((zone) => this.#zoneKey(view, zone))),
        h(
          "g",
          {},
          robots.map((robot) => drawReach(view, robot)),
        ),
        h(
          "g",
          {},
          floor.people.map((person) => this.#person(view, person)),
        ),
        h(
          "g",
          {},
          robots.map((robot) => drawRobot(view, robot, this.#robotLabel(robot))),
        ),
        choice &&
          h(
            "g.chosen",
            { style: view.place(choice.at) },
            h("circle", { r: 13 }),
            h("circle", { r: 2 }),
          ),
      ),
      this.stale &&
        h(
          "div.stale",
          { role: "alert" },
          pill("alarm", this.t("stale", { seconds }), "lan-disconnect"),
        ),
      choice && this.#actions(view, choice),
      this.#legend(),
    );
  }

  #label(person) {
    if (isDown(person)) return this.t("down");
    const labels = person.session_id ? layers.map((layer) => layer.label?.(this, person)) : [];
    return labels.find(Boolean);
  }

  #robotLabel({ name, online }) {
    return online ? name : `${name} · ${this.code("offline")}`;
  }

  #keys(label, chosen) {
    const onkeydown = ({ key }) => key === "Enter" && this.choose(chosen);
    return this.mayOperate ? { tabindex: 0, role: "button", "aria-label": label, onkeydown } : {};
  }

  #person(view, person) {
    const label = this.#label(person);
    const keys = this.#keys(label ?? this.t(personKind(person)), {
      personId: person.id,
      at: person.at,
    });
    return drawPerson(view, person, label, keys);
  }

  /** The keyboard's way to the middle of a zone. */
  #zoneKey(view, { name, corners }) {
    const keys = this.#keys(name, { at: centre(corners) });
    return h("polygon.key", { points: view.points(corners), ...keys });
  }

  #tap(view, floor, event) {
    if (!this.mayOperate) return;
    const at = view.metres(event);
    const away = (person) => Math.hypot(person.at[0] - at[0], person.at[1] - at[1]);
    const [person] = floor.people.toSorted((a, b) => away(a) - away(b));
    const hit = person && away(person) * view.scale < FINGER;
    this.choose({ at, personId: hit ? person.id : undefined });
  }

  /** Nothing is offered on stale data, where people are no longer where they seem. */
  #choice(plan, floor) {
    const person = floor.people.find(({ id }) => id === this.#chosen?.personId);
    const at = person?.at ?? this.#chosen?.at?.map((metres) => Math.round(metres * 10) / 10);
    if (this.#chosen?.personId && !person) return null;
    if (!at || this.stale || !this.mayOperate) return null;
    const zone = plan.zones.find(({ corners }) => holds(corners, at));
    return { at, zone, person, robots: floor.robots };
  }

  /** Draw the choices beside what was tapped, on the side that has more room. */
  #actions(view, choice) {
    const { at, zone, person } = choice;
    const buttons = layers.flatMap((layer) => layer.actions?.(this, choice) ?? []);
    const title = person && (this.#label(person) ?? this.t(personKind(person)));
    const where = at.map((metres) => metres.toFixed(1)).join(", ");
    const dismiss = { "aria-label": this.t("cancel"), onclick: () => this.choose() };
    // It stays put while a person walks, so that its buttons can be hit.
    const [x, y] = view.pixel(this.#chosen.at);
    const left = Math.max(8, Math.min(x - MENU / 2, view.width - MENU - 8));
    const side = y < view.height / 2 ? `top: ${y + 22}px` : `top: ${y - 22}px; translate: 0 -100%`;
    return h(
      "div.menu.stack",
      { style: `width: ${MENU}px; left: ${left}px; ${side}` },
      h(
        "div.row",
        {},
        h("div.grow", {}, h("b", {}, title ?? zone?.name), h("p.soft", {}, where)),
        h("button.round", dismiss, icon("close")),
      ),
      buttons.length ? buttons : h("span.soft", {}, this.t("nothingToDo")),
    );
  }

  #legend() {
    const entry = (kind) => h("span.legend", { class: kind }, this.t(kind));
    return h(
      "div.foot.wrap.soft",
      {},
      ["visitor", "bystander", "robot", "unseen"].map(entry),
      this.mayOperate && h("span.hint", {}, icon("gesture-tap"), this.t("tapHint")),
    );
  }
}

function headCount(plan, floor, zone) {
  if (!plan.unseen) return null;
  const count = floor.people.filter((p) => p.zone_id === zone.id && p.presence !== "lost").length;
  if (plan.unseen[zone.id].length) return count ? `${count}+` : "?";
  return count;
}

defineCard("docent-floor-card", FloorCard, "Docent floor plan");
