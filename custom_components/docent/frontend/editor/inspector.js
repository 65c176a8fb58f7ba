// The panel beside the drawing: every value as a field, for exact figures and the keyboard.

import { h } from "../dom.js";

export const KINDS = ["zones", "keep_out", "exits", "spots"];

function field(card, label, holder, key, props) {
  const oninput = ({ target }) => {
    const value = props?.type === "number" ? target.valueAsNumber : target.value;
    if (Number.isNaN(value)) return;
    holder[key] = value;
    card.edited();
  };
  // A figure that is being typed, such as "2.", must not be rewritten under the hands.
  const typing = card.shadowRoot.activeElement?.holder === holder;
  const value =
    typing && card.shadowRoot.activeElement.name === `${key}`
      ? card.shadowRoot.activeElement.value
      : String(holder[key]);
  return h(
    "label",
    {},
    h("span.soft", {}, label),
    h("input", { name: key, ".holder": holder, ".value": value, oninput, ...props }),
  );
}

const figure = (card, label, holder, key, props) =>
  field(card, label, holder, key, { type: "number", step: "any", ...props });

function pointFields(card, point, suffix = "", props = {}) {
  return ["x", "y"].map((axis, index) => figure(card, axis + suffix, point, index, props));
}

function shapeFields(card, { kind, shape }) {
  const remove = () => {
    card.draft[kind].splice(card.draft[kind].indexOf(shape), 1);
    card.selected = undefined;
    card.edited();
  };
  const corner = (point, index, corners) => {
    const drop = () => {
      corners.splice(index, 1);
      card.edited();
    };
    const props = { "aria-label": card.t("dropCorner"), disabled: corners.length <= 3 };
    return h(
      "div.fields",
      {},
      pointFields(card, point, ` ${index + 1}`),
      h("button.round", { onclick: drop, ...props }, "×"),
    );
  };
  return [
    h(
      "div.fields",
      {},
      field(card, card.t("name"), shape, "name"),
      field(card, card.t("id"), shape, "id"),
    ),
    shape.corners?.map(corner) ??
      h("div.fields", {}, pointFields(card, shape.at), figure(card, card.t("yaw"), shape, "yaw")),
    card.button(card.t("delete"), remove, { symbol: "delete", look: "alarm" }),
  ];
}

function pictureFields(card) {
  const { picture } = card.draft;
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) await card.changePicture({ method: "PUT", body: file });
    target.value = "";
  };
  const reframe = { onchange: () => card.reframe() };
  const choose = () => card.shadowRoot.querySelector("[type=file]").click();
  return [
    h("h3", {}, card.t("picture")),
    h("p.soft", {}, card.t("pictureHow")),
    picture &&
      h(
        "div.fields",
        {},
        pointFields(card, picture.at, "", reframe),
        figure(card, card.t("width"), picture, "width", reframe),
      ),
    h("input", { type: "file", accept: "image/png,image/jpeg,image/webp", hidden: true, onchange }),
    h(
      "div.wrap",
      {},
      card.button(card.t("upload"), choose, { symbol: "upload" }),
      picture &&
        card.button(card.t("removePicture"), () => card.changePicture({ method: "DELETE" })),
    ),
  ];
}

export function inspector(card) {
  const entry = (kind) => (shape) => {
    const chosen = card.selected?.shape === shape;
    const onclick = () => card.select(chosen ? undefined : { kind, shape });
    return h("button.small", { onclick, "aria-pressed": String(chosen) }, shape.name || shape.id);
  };
  return h(
    "div.inspector.padded.stack",
    {},
    h(
      "div.wrap",
      {},
      KINDS.map((kind) => card.draft[kind].map(entry(kind))),
    ),
    h(
      "div.stack",
      { key: card.selected ? "shape" : "picture" },
      card.selected ? shapeFields(card, card.selected) : pictureFields(card),
    ),
  );
}
