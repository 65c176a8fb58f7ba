// Before a visit: the privacy notice and consent, then a theme and a mood.

import { h, icon } from "./dom.js";
import { MOODS, notice, poster } from "./parts.js";
import { language, say, t } from "./text.js";

function choices(legend, name, items, draft) {
  return h(
    `fieldset.choices.${name}`,
    {},
    h("legend", {}, legend),
    items.map(({ id, content }) => {
      const onchange = () => Object.assign(draft, { [name]: id });
      const input = h("input", { type: "radio", name, onchange });
      input.checked = draft[name] === id;
      return h("label", {}, input, content);
    }),
  );
}

function consent(app, screen) {
  const answer = (tracking) => () => {
    app.draft = { tracking, theme: screen.themes[0]?.id, mood: "neutral" };
    app.render();
  };
  return [
    h("div.scroll", {}, h("h2", {}, t("noticeTitle")), notice(screen.cameras)),
    h(
      "div.actions",
      {},
      screen.cameras && h("button.secondary", { onclick: answer(false) }, t("decline")),
      h(
        "button.primary",
        { onclick: answer(screen.cameras) },
        t(screen.cameras ? "agree" : "agreePlain"),
      ),
    ),
  ];
}

function preferences(app, screen) {
  const themes = screen.themes.map(({ id, label }) => ({ id, content: say(label) }));
  const moods = MOODS.map((id) => ({ id, content: [icon(id), t(id)] }));
  function back() {
    app.draft = undefined;
    app.render();
  }
  const start = () => app.send({ type: "start", language: language(), ...app.draft });
  return [
    h(
      "div.scroll",
      {},
      themes.length > 0 && choices(t("themeTitle"), "theme", themes, app.draft),
      choices(t("moodTitle"), "mood", moods, app.draft),
    ),
    h(
      "div.actions",
      {},
      h("button.secondary.narrow", { onclick: back }, t("back")),
      h("button.primary", { onclick: start }, t("start"), icon("next")),
    ),
  ];
}

export function welcomeView(app, screen) {
  const scene = poster();
  const panel = h("section.panel", {}, (app.draft ? preferences : consent)(app, screen));
  function update(screen) {
    scene.update(screen.card);
    panel.querySelector(".primary").disabled = app.pending("start").length > 0;
  }
  return { root: h("main.split", {}, scene.root, panel), update };
}
