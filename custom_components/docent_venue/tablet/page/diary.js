// The last screen: the diary, and the QR code that holds it.

import { h, icon, sync } from "./dom.js";
import { dots, poster } from "./parts.js";
import { t } from "./text.js";

function page({ diary, qr, code }) {
  if (!diary) return h("div.writing", {}, dots(t("writing")), t("writing"));
  return h(
    "div.keepsake",
    {},
    h("blockquote", {}, diary),
    h("img.qr", { src: qr, alt: t("qr") }),
    h(
      "div",
      {},
      h("h3", {}, t("takeHome")),
      h("p", {}, t("takeHomeBody")),
      code && h("p", {}, t("byChat"), h("code", {}, code)),
    ),
  );
}

export function diaryView(app) {
  const scene = poster();
  const body = h("div", { "aria-live": "polite" });
  const done = () => app.send({ type: "done" });
  const panel = h(
    "section.panel",
    {},
    h("div.scroll", {}, h("h2", {}, t("diaryTitle")), body),
    h("div.actions", {}, h("button.primary", { onclick: done }, icon("check"), t("done"))),
  );
  function update({ card, diary, qr, code }) {
    scene.update(card);
    sync(body, [{ diary, qr, code }], page);
  }
  return { root: h("main.split", {}, scene.root, panel), update };
}
