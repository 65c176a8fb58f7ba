// The floor plan's geometry and its fixed parts, which the live card and the editor share.

import { h, loadSheet } from "./dom.js";

export const PLAN_SHEET = await loadSheet(new URL("plan.css", import.meta.url));

const COLOURS = ["amber", "green", "blue", "pink", "teal", "orange", "indigo", "lime"];
const round = (value) => Math.round(value * 10) / 10;

/** Maps metres, with y up, to the pixels of a box that shows the whole plan. */
export class Projection {
  constructor(plan, width, height, margin = 0.8) {
    const areas = [...plan.zones, ...plan.keep_out, ...plan.exits];
    const points = [...areas.flatMap((a) => a.corners), ...plan.spots.map((s) => s.at)];
    if (plan.picture) {
      const { at, width: wide, height: tall } = plan.picture;
      points.push(at, [at[0] + wide, at[1] + tall]);
    }
    if (!areas.length && !plan.picture) points.push([0, 0], [20, 15]);
    const span = (axis) => {
      const low = points.reduce((least, p) => Math.min(least, p[axis]), Infinity);
      const high = points.reduce((most, p) => Math.max(most, p[axis]), -Infinity);
      return [(low + high) / 2, high - low + 2 * margin];
    };
    const [[midX, wide], [midY, tall]] = [span(0), span(1)];
    this.scale = Math.min(width / wide, height / tall);
    this.width = width;
    this.height = Math.min(height, Math.ceil(tall * this.scale));
    this.origin = [width / 2 - midX * this.scale, this.height / 2 + midY * this.scale];
  }

  pixel([x, y]) {
    return [round(this.origin[0] + x * this.scale), round(this.origin[1] - y * this.scale)];
  }

  length(metres) {
    return round(metres * this.scale);
  }

  points(corners) {
    return corners.map((corner) => this.pixel(corner)).join(" ");
  }

  /** Return the style that puts a group at a point. */
  place(point) {
    const [x, y] = this.pixel(point);
    return `transform: translate(${x}px, ${y}px)`;
  }

  /** Return the point under a pointer event on the plan's `svg`. */
  metres({ clientX, clientY, currentTarget }) {
    const { left, top } = currentTarget.getBoundingClientRect();
    const [x, y] = this.origin;
    return [(clientX - left - x) / this.scale, (y - clientY + top) / this.scale];
  }
}

export function holds(corners, [x, y]) {
  return corners.reduce((inside, [ax, ay], index) => {
    const [bx, by] = corners.at(index - 1);
    return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay) ? !inside : inside;
  }, false);
}

export const centre = (corners) =>
  [0, 1].map((axis) => corners.reduce((sum, c) => sum + c[axis], 0) / corners.length);

/** Return where a zone's name goes, in pixels: inside its top left corner if there is room. */
function labelAt(view, corners) {
  const corner = corners.reduce((best, c) => (c[1] - c[0] > best[1] - best[0] ? c : best));
  const inset = 14 / view.scale;
  const inside = [corner[0] + inset * 0.8, corner[1] - inset * 1.6];
  return view.pixel(holds(corners, inside) ? inside : centre(corners));
}

const pictures = new Map();

/** Return the address of a plan's picture, and have the card drawn again once there is one. */
export function pictureUrl(card, picture) {
  if (!picture) return null;
  if (!pictures.has(picture.changed)) {
    for (const old of pictures.values()) URL.revokeObjectURL(old.url);
    pictures.clear();
    const entry = {};
    entry.loading = card.hass
      .fetchWithAuth(`/api/docent/picture?changed=${picture.changed}`)
      .then(async (response) =>
        Object.assign(entry, { url: URL.createObjectURL(await response.blob()) }),
      )
      .catch(() => pictures.delete(picture.changed));
    pictures.set(picture.changed, entry);
  }
  const { url, loading } = pictures.get(picture.changed);
  if (!url) loading.then((entry) => entry.url && card.update());
  return url;
}

function hatch(id, size) {
  const tile = { id, width: size, height: size, patternUnits: "userSpaceOnUse" };
  return h(
    "pattern",
    { ...tile, patternTransform: "rotate(45)" },
    h("path", { d: `M1 0V${size}` }),
  );
}

function backdrop(view, picture, href) {
  const [x, y] = view.pixel([picture.at[0], picture.at[1] + picture.height]);
  const size = { width: view.length(picture.width), height: view.length(picture.height) };
  return h("image", { href, x, y, ...size });
}

/** Draw the grid, the picture, the areas and the spots. `note` gives a zone's second label. */
export function drawPlan(view, plan, url, note = () => null) {
  const step = view.length(10 ** Math.max(0, Math.ceil(Math.log10(12 / view.scale))));
  const [x, y] = view.origin.map((at) => at - step / 2);
  const grid = { id: "grid", x, y, width: step, height: step, patternUnits: "userSpaceOnUse" };
  const area = (kind, props) => (shape, index) =>
    h("polygon", { class: kind, points: view.points(shape.corners), ...props?.(index) });
  const tint = (index) => ({ style: `--tone: var(--${COLOURS[index % COLOURS.length]}-color)` });
  return h(
    "g.plan",
    {},
    h(
      "defs",
      {},
      h("pattern", grid, h("circle", { cx: step / 2, cy: step / 2, r: 1 })),
      hatch("blind", 7),
      hatch("barred", 6),
    ),
    url && backdrop(view, plan.picture, url),
    h("rect.grid", { width: view.width, height: view.height }),
    plan.zones.map(area("zone", tint)),
    plan.exits.map(area("exit")),
    plan.keep_out.map(area("keep-out")),
    plan.zones.map((zone) => {
      const [x, y] = labelAt(view, zone.corners);
      return h("text.name", { x, y }, zone.name, h("tspan", { dx: 8 }, note(zone)));
    }),
    [...plan.exits, ...plan.keep_out].map(({ name, corners }) => {
      const [x, y] = view.pixel(centre(corners));
      return h("text", { x, y: y + 4, "text-anchor": "middle" }, name);
    }),
    plan.spots.map((spot) =>
      h(
        "g.spot",
        { style: view.place(spot.at) },
        h("circle", { r: 7 }),
        h("path", { d: "M10 -4l4 4-4 4", transform: `rotate(${(-spot.yaw * 180) / Math.PI})` }),
        h("text", { x: 17, y: 4 }, spot.name),
      ),
    ),
  );
}

/** Keep `card.width` current. */
export function followWidth(card) {
  new ResizeObserver(([{ contentRect }]) => {
    card.width = Math.floor(contentRect.width) - 2;
    card.update();
  }).observe(card);
}
