// The visit itself: the scene, the conversation, and an incident beside them.

import { conversation } from "./conversation.js";
import { ask, h, icon, picture, sync } from "./dom.js";
import { MOODS, poster } from "./parts.js";
import { say, t } from "./text.js";

const MAX_TYPED = 300;

function askMood(app) {
  const button = (mood) =>
    h("button.tile", { onclick: () => app.send({ type: "mood", mood }) }, icon(mood), t(mood));
  ask(t("moodTitle"), h("div.tiles", {}, MOODS.map(button)), h("button.quiet", {}, t("close")));
}

function askZone(app) {
  const button = ({ id, title }) =>
    h(
      "button.tile",
      { onclick: () => app.send({ type: "zone", zone: id }) },
      icon("pin"),
      say(title),
    );
  const tiles = h("div.tiles", {}, app.screen.zones.map(button));
  ask(t("whereTitle"), tiles, h("button.quiet", {}, t("close")));
}

/** What to do next: walk on, say where you are, or finish. */
function guide(app, { next, byHand, complete }) {
  const arrive = () => app.send({ type: "zone", zone: next.zone });
  const title = next && { title: say(next.title) };
  return h(
    "div.guide",
    {},
    byHand && h("button.secondary", { onclick: () => askZone(app) }, icon("pin"), t("pickZone")),
    next && byHand && h("button.primary", { onclick: arrive }, t("arrive", title), icon("next")),
    next && !byHand && h("p.onward", {}, icon("pin"), t("nextStop", title)),
    complete &&
      h(
        "button.primary",
        { onclick: () => app.send({ type: "finish" }) },
        icon("book"),
        t("finish"),
      ),
  );
}

function hint(app, binding) {
  const find = () => app.send({ type: "find_me" });
  return h(
    "div.hint",
    {},
    icon("pin"),
    h("p", {}, t(binding)),
    binding === "lost" && h("button.secondary", { onclick: find }, t("findMe")),
  );
}

function composer(app, mood) {
  const input = h("input", {
    "aria-label": t("type"),
    placeholder: t("type"),
    maxlength: MAX_TYPED,
    enterkeyhint: "send",
    // A shared tablet's keyboard and form history must not learn what visitors type.
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: false,
  });
  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (text && (await app.send({ type: "text", text })) !== "accepted") input.value ||= text;
  }
  const send = h("button.round.primary", { type: "submit", "aria-label": t("send") }, icon("send"));
  return h("form.composer", { onsubmit }, mood, input, send);
}

function incidentPanel(app, card) {
  const talk = conversation(app);
  const dismiss = () => app.send({ type: "dismiss" });
  const root = h(
    "section.incident",
    { "aria-label": t("incident") },
    h(
      "header",
      {},
      picture(card.picture),
      h("div", { role: "alert" }, h("small", {}, t("incident")), h("h2", {}, say(card.title))),
      h("button.round.quiet", { onclick: dismiss, "aria-label": t("close") }, icon("close")),
    ),
    h("p", {}, say(card.text)),
    talk.robot,
    talk.log,
    talk.options,
  );
  return Object.assign(root, { update: talk.update });
}

export function visitView(app) {
  const scene = poster();
  const talk = conversation(app);
  const [incident, onward, mood] = [h("div.aside"), h("div"), h("div")];
  const hints = h("div", { role: "status" });
  const panel = h(
    "section.panel",
    {},
    hints,
    talk.robot,
    talk.log,
    talk.options,
    composer(app, mood),
  );
  let dozing;

  function update(screen) {
    scene.update(screen.card);
    talk.update(
      screen.card,
      app.pending("text").map(({ text }) => text),
    );
    const { binding, route } = screen;
    const next = route.find(({ made }) => !made);
    const complete = route.length ? !next : Boolean(screen.zone);
    sync(onward, [{ next, complete, byHand: binding !== "bound" }], (state) => guide(app, state));
    sync(hints, [!["bound", "untracked"].includes(binding) && binding], (b) => hint(app, b));
    sync(mood, [screen.mood], (now) =>
      h(
        "button.round.secondary",
        { onclick: () => askMood(app), "aria-label": t("mood", { mood: t(now) }) },
        icon(now),
      ),
    );
    sync(incident, [screen.incident?.id], () => incidentPanel(app, screen.incident));
    incident.firstChild?.update(screen.incident);

    if (screen.dozing && !dozing) {
      dozing = ask(
        t("dozingTitle"),
        h("p", {}, t("dozingBody")),
        h("button.primary", {}, t("here")),
      );
      dozing.addEventListener("click", () => app.send({ type: "here" }));
    } else if (!screen.dozing) {
      dozing?.close();
      dozing = undefined;
    }
  }
  const left = h("div.stack", {}, h("div.layers", {}, scene.root, incident), onward);
  return { root: h("main.split", {}, left, panel), update };
}
