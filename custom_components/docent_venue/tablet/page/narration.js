// A VIP tablet: someone else's visit, told without their words.

import { h, sync } from "./dom.js";
import { poster } from "./parts.js";
import { known, say, t } from "./text.js";

function line({ t: when, what, title, name, does }) {
  const key = known(`story_${does}`) ? `story_${does}` : `story_${what}`;
  const time = new Date(when * 1000).toLocaleTimeString("en-GB");
  return h(
    `li${title ? ".chapter" : ""}`,
    {},
    h("time", {}, time),
    h("span", {}, t(key, { name: name ?? t("unnamed"), title: title && say(title) })),
  );
}

export function narrationView() {
  const scene = poster();
  const story = h("ol.story");
  const empty = h("p.writing", {}, t("nobody"));
  const log = h("div.scroll", { role: "log" }, empty, story);
  function update(screen) {
    scene.update(screen.card);
    empty.hidden = Boolean(screen.story);
    if (sync(story, screen.story ?? [], line).length) log.scrollTo({ top: log.scrollHeight });
  }
  const panel = h("section.panel", {}, h("h2", {}, t("live")), log);
  return { root: h("main.split", {}, scene.root, panel), update };
}
