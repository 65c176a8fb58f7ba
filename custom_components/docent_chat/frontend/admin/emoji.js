// The tab for the custom emoji that a bot may use.

import { h } from "/docent/frontend/dom.js";
import { card, field, form, list, removal, submit } from "./parts.js";

function row(panel, { alias, markup, use }) {
  const save = async (values) => {
    await panel.call("save_emoji", { alias, markup, ...values });
    return panel.t("saved");
  };
  return h(
    "li",
    { key: alias },
    form(
      panel,
      "wrap",
      alias,
      save,
      h("b", { title: markup }, `:${alias}:`),
      field("use", panel.t("use"), use),
      h("button.small", { type: "submit" }, panel.t("save")),
      removal(panel, panel.t("remove"), () => panel.call("remove_emoji", { alias })),
    ),
  );
}

export const emoji = {
  async load(panel, state) {
    state.emoji = await panel.call("emoji");
  },
  view(panel, state) {
    const add = async (values, element) => {
      await panel.call("save_emoji", values);
      element.reset();
    };
    const rows = state.emoji.map((item) => row(panel, item));
    return card(
      panel.t("emoji"),
      panel.t("emojiHint"),
      form(
        panel,
        "wrap",
        "add",
        add,
        field("alias", panel.t("name")),
        field("markup", "<:name:123>"),
        field("use", panel.t("use")),
        submit(panel.t("add")),
      ),
      list(panel, rows),
    );
  },
};
