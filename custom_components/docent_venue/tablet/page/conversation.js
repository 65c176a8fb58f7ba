// One card's messages, robot and options.

import { h, icon, picture, sync } from "./dom.js";
import { dots } from "./parts.js";
import { known, say, t } from "./text.js";

function bubble(message) {
  if (message.thinking) return h("div.bubble.busy", {}, dots(t("thinking")));
  return h(
    `div.bubble${message.mine ? ".mine" : ""}${message.unsent ? ".unsent" : ""}`,
    {},
    picture(message.picture),
    h("p", {}, message.unsent ?? say(message.text)),
  );
}

function robotLine({ state, name, detail }) {
  const key = known(`robot_${detail}`) ? `robot_${detail}` : `robot_${state}`;
  return h(`p.robot.${state}`, {}, icon("robot"), t(key, { name: name ?? t("unnamed") }));
}

export function conversation(app) {
  const robot = h("div.escort", { role: "status" });
  const log = h("div.log", { role: "log", "aria-label": t("conversation") });
  const options = h("div.options", { role: "group", "aria-label": t("options") });
  const toEnd = () => log.scrollTo({ top: log.scrollHeight });
  new ResizeObserver(toEnd).observe(log);

  const option = ({ id, label }) =>
    h(
      "button.option",
      { onclick: () => app.send({ type: "option", option: id }) },
      h("span", {}, say(label)),
      icon("next"),
    );

  /** `typed` is the text that is still on its way. */
  function update(card, typed = []) {
    const tapped = card.options.filter(({ id }) =>
      app.pending("option").some(({ option }) => option === id),
    );
    // While the link is up, Home Assistant's own copy arrives within a moment.
    const unsent = app.link.online ? [] : [...tapped.map(({ label }) => say(label)), ...typed];
    const lines = [
      ...card.messages,
      ...unsent.map((text, index) => ({ mine: true, unsent: text, index })),
      card.thinking && { thinking: true },
    ];
    const newLines = sync(log, lines, bubble);
    const [newOption] = sync(options, card.options, option);
    sync(robot, [card.robot], robotLine);
    for (const button of options.children) button.disabled = card.thinking || tapped.length > 0;
    if (newLines.length) toEnd();
    for (const shown of [...newLines, newOption]) {
      if (shown?.id && !shown.mine) app.link.tell({ type: "shown", id: shown.id });
    }
  }
  return { robot, log, options, update };
}
