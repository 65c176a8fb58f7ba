// Pieces that several views share.

import { h, icon, picture, sync } from "./dom.js";
import { say, t } from "./text.js";

export const MOODS = ["calm", "excited", "tired", "neutral"];

/** A scene's picture with its title and opening text. */
export function poster() {
  const root = h("section.poster", { "aria-live": "polite" });
  const draw = (card) =>
    h(
      "div.scene",
      {},
      h("div.art", {}, picture(card.picture)),
      h("div.caption", {}, h("h1", {}, say(card.title)), h("p", {}, say(card.text))),
    );
  const update = ({ title, text, picture }) => sync(root, [{ title, text, picture }], draw);
  return { root, update };
}

export function notice(cameras, code) {
  return h(
    "ul.notice",
    {},
    [cameras && "camera", "chat", "eye", "erase"]
      .filter(Boolean)
      .map((topic) =>
        h(
          "li",
          {},
          icon(topic),
          h("h3", {}, t(`${topic}Title`, {}, code)),
          h("p", {}, t(`${topic}Body`, {}, code)),
        ),
      ),
  );
}

export function routeStop({ title, made, here, number }) {
  return h(
    `li${made ? ".made" : ""}`,
    { "aria-current": here ? "step" : undefined },
    h("span.dot", { "aria-hidden": true }, made && !here ? icon("check") : String(number)),
    h("span.label", {}, say(title)),
    made && h("span.unseen", {}, `, ${t("made")}`),
  );
}

export function dots(label) {
  return h("div.dots", { role: "status", "aria-label": label }, h("i"), h("i"), h("i"));
}

export function plainView(title, body, ...more) {
  const content = [h("div.orb"), h("h1", {}, title), body && h("p", {}, body), ...more];
  return { root: h("main.plain", {}, content), update() {} };
}
