// Draw zones, keep-out areas, exits and spots, over a picture of the floor.

import { defineCard } from "../card.js";
import { h } from "../dom.js";
import { drawPlan, followWidth, holds, PLAN_SHEET, Projection, pictureUrl } from "../plan.js";
import { EDITOR_SHEET, EditorCard } from "./editor.js";
import { inspector, KINDS } from "./inspector.js";

const SYMBOLS = { zones: "vector-polygon", keep_out: "cancel", exits: "door", spots: "map-marker" };
const PREFIXES = { zones: "zone", keep_out: "keep_out", exits: "exit", spots: "spot" };
const FINGER = 12;
const MARGIN = 2;
const PANEL = 320;
const NARROW = 760;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

class DrawingCard extends EditorCard {
  sheets = [PLAN_SHEET, EDITOR_SHEET];
  draft;
  /** The `{kind, shape}` whose fields and handles show. */
  selected;
  /** What the view is fitted to. It stays put while something is dragged. */
  #frame;
  #tool;
  #sketch = [];
  #dragged;

  constructor() {
    super();
    followWidth(this);
  }

  async start() {
    this.draft = await (await this.load("drawing"))?.json();
    this.#tool = this.selected = undefined;
    this.reframe();
  }

  takeOver(earlier) {
    this.draft = earlier.draft;
    this.reframe();
  }

  content() {
    const { picture, ...shapes } = this.draft;
    const placed = picture && { at: picture.at, width: picture.width };
    return { path: "drawing", body: JSON.stringify({ ...shapes, picture: placed }) };
  }

  reframe() {
    const picture = this.draft?.picture;
    if (picture) {
      picture.ratio ??= picture.height / picture.width;
      picture.height = picture.ratio * picture.width;
    }
    this.#frame = structuredClone(this.draft);
    this.update();
  }

  select(selected) {
    this.selected = selected;
    this.#tool = undefined;
    this.#sketch = [];
    this.update();
  }

  /** A picture is stored at once. Its place is saved with the shapes. */
  async changePicture(init) {
    const response = await this.request("picture", init);
    this.outcome = { ...(await this.judge(response)), saved: response.ok && !this.dirty };
    const stored = await this.request("drawing", { cache: "no-store" });
    if (response.ok && stored.ok) this.draft.picture = (await stored.json()).picture;
    this.reframe();
  }

  render() {
    if (!this.draft || !(this.width > 0)) return h("ha-card", {}, this.findings());
    const beside = this.width > NARROW;
    const height = Math.max(360, innerHeight - 380);
    const view = new Projection(this.#frame, this.width - (beside ? PANEL : 0), height, MARGIN);
    return h(
      "ha-card",
      {},
      h(
        "div.padded.wrap",
        {},
        KINDS.map(this.#toolButton, this),
        h(
          "span.grow.soft.how",
          {},
          this.#tool && this.t(this.#tool === "spots" ? "spotHow" : "areaHow"),
        ),
        this.#sketch.length > 2 &&
          this.button(this.t("finish"), () => this.#finish(), { look: "accent" }),
        this.saveButtons(() => this.start()),
      ),
      h("div.board", { class: beside && "beside" }, this.#svg(view), inspector(this)),
      this.findings(),
    );
  }

  #toolButton(kind) {
    const active = this.#tool === kind;
    const pick = () => {
      this.select(undefined);
      this.#tool = active ? undefined : kind;
    };
    return this.button(this.t(`add.${kind}`), pick, {
      symbol: SYMBOLS[kind],
      "aria-pressed": String(active),
    });
  }

  #svg(view) {
    const dot = (point, look) => {
      const [cx, cy] = view.pixel(point);
      return h("circle", { class: look, cx, cy, r: look === "between" ? 4 : 7 });
    };
    const corners = this.selected?.shape.corners;
    return h(
      "svg",
      {
        width: view.width,
        height: view.height,
        class: (this.#tool || this.selected) && "working",
        role: "img",
        "aria-label": this.t("floor"),
        onpointerdown: (event) => this.#press(view, event),
        onpointermove: (event) => this.#drag(view, event),
        onlostpointercapture: () => {
          this.#dragged = undefined;
          this.reframe();
        },
      },
      drawPlan(view, this.draft, pictureUrl(this, this.draft.picture)),
      corners && h("polygon.outline", { points: view.points(corners) }),
      h("polyline.outline", { points: view.points(this.#sketch) }),
      h(
        "g",
        {},
        this.#between().map((point) => dot(point, "between")),
      ),
      h(
        "g",
        {},
        [...this.#handles(), ...this.#sketch].map((point) => dot(point, "handle")),
      ),
    );
  }

  #handles() {
    const shape = this.selected?.shape;
    return shape ? (shape.corners ?? [shape.at]) : [];
  }

  /** Return the middle of the side before each corner. Dragging one makes a new corner. */
  #between() {
    const corners = this.selected?.shape.corners ?? [];
    return corners.map((c, index) => c.map((v, axis) => (v + corners.at(index - 1)[axis]) / 2));
  }

  /** Snap to a corner nearby, so that neighbours share their sides, or else to 10 cm. */
  #snapped(view, event) {
    const at = view.metres(event);
    const corners = KINDS.flatMap((kind) => this.draft[kind].flatMap((s) => s.corners ?? []));
    const near = corners.find((c) => c !== this.#dragged && distance(c, at) * view.scale < FINGER);
    return near ? [...near] : at.map((metres) => Math.round(metres * 10) / 10);
  }

  #press(view, event) {
    const at = view.metres(event);
    const near = (point) => distance(point, at) * view.scale < FINGER;
    if (this.#tool === "spots") return this.#add({ at: this.#snapped(view, event), yaw: 0 });
    if (this.#tool) {
      if (this.#sketch.length > 2 && near(this.#sketch[0])) return this.#finish();
      this.#sketch.push(this.#snapped(view, event));
      return this.update();
    }
    this.#dragged = this.#handles().find(near);
    const side = this.#between().findIndex(near);
    if (!this.#dragged && side >= 0) {
      this.#dragged = this.#between()[side];
      this.selected.shape.corners.splice(side, 0, this.#dragged);
      this.edited();
    }
    if (this.#dragged) return event.currentTarget.setPointerCapture(event.pointerId);
    const shapes = KINDS.flatMap((kind) => this.draft[kind].map((shape) => ({ kind, shape })));
    this.select(
      shapes.findLast(({ shape }) => (shape.at ? near(shape.at) : holds(shape.corners, at))),
    );
  }

  #drag(view, event) {
    if (!this.#dragged) return;
    this.#dragged.splice(0, 2, ...this.#snapped(view, event));
    this.edited();
  }

  #finish() {
    this.#add({ corners: this.#sketch });
  }

  #add(outline) {
    const kind = this.#tool;
    let count = 1;
    while (this.draft[kind].some(({ id }) => id === `${PREFIXES[kind]}_${count}`)) count += 1;
    const shape = { id: `${PREFIXES[kind]}_${count}`, name: "", ...outline };
    this.draft[kind].push(shape);
    this.select({ kind, shape });
    this.reframe();
    this.edited();
  }
}

defineCard("docent-drawing-card", DrawingCard);
