// The tabs for what a bot knows: lore files and added knowledge.

import { h } from "/docent/frontend/dom.js";
import * as parts from "./parts.js";

const { action, area, card, field, form, list, pageOf, pager, removal, search, submit } = parts;

const entryRow = (panel, entry, ...buttons) =>
  h(
    "li.row",
    { key: `${entry.lane}/${entry.id}` },
    h(
      "div.grow",
      {},
      h("p.words", {}, entry.text),
      h("p.soft", {}, [panel.t(`lane.${entry.lane}`), entry.id, ...entry.keywords].join(" · ")),
    ),
    buttons,
  );

function trial(panel, state) {
  const work = async ({ message }) => {
    state.found = await panel.call("retrieve", { message });
  };
  const rows = state.found?.map((entry) => entryRow(panel, entry));
  return card(
    panel.t("try"),
    panel.t("tryHint"),
    form(panel, "row", "try", work, field("message", panel.t("message")), submit(panel.t("try"))),
    rows && list(panel, rows),
  );
}

function loreFile(panel, state, file) {
  const browse = () => Object.assign(state, { open: file.name, words: "", offsets: [0] });
  const remove = async () => {
    await panel.call("remove_lore", { name: file.name });
    Object.assign(state, { open: null, found: null });
  };
  return h(
    "li.row",
    { key: file.name },
    h("div.grow", {}, h("b", {}, file.name), h("p.soft", {}, panel.t("lanes", file))),
    action(panel, panel.t("browse"), browse),
    removal(panel, panel.t("remove"), remove),
  );
}

export const lore = {
  async load(panel, state) {
    state.files = await panel.call("lore_files");
    if (!state.open) return;
    state.page = await panel.call("entries", { collection: state.open, ...pageOf(state) });
  },
  view(panel, state) {
    const upload = async ({ file }, element) => {
      element.reset();
      const counts = await panel.call(`lore?name=${encodeURIComponent(file.name)}`, file);
      return panel.t("uploaded", counts);
    };
    const picker = { type: "file", name: "file", required: true, "aria-label": panel.t("file") };
    const files = state.files.map((file) => loreFile(panel, state, file));
    const rows = state.page?.items.map((entry) => entryRow(panel, entry));
    return [
      card(
        panel.t("lore"),
        panel.t("loreHint"),
        form(panel, "row", "upload", upload, h("input.grow", picker), submit(panel.t("upload"))),
        list(panel, files),
      ),
      trial(panel, state),
      state.open && rows
        ? card(
            state.open,
            null,
            search(panel, state, panel.t("words")),
            list(panel, rows),
            pager(panel, state),
          )
        : null,
    ];
  },
};

function knowledgeRow(panel, state, entry) {
  const edit = (editing) => () => Object.assign(state, { editing });
  if (state.editing !== entry.id) {
    return entryRow(
      panel,
      entry,
      action(panel, panel.t("edit"), edit(entry.id)),
      removal(panel, panel.t("remove"), () => panel.call("remove_knowledge", { key: entry.id })),
    );
  }
  const save = async ({ text, keywords }) => {
    const words = keywords.split(",").filter((word) => word.trim());
    await panel.call("save_knowledge", { id: entry.id, text, keywords: words });
    state.editing = null;
  };
  return h(
    "li",
    { key: `editing/${entry.id}` },
    form(
      panel,
      "stack",
      "edit",
      save,
      area("text", panel.t("text"), entry.text, 3),
      h(
        "div.row",
        {},
        field("keywords", panel.t("keywords"), entry.keywords.join(", ")),
        action(panel, panel.t("cancel"), edit(null)),
        submit(panel.t("save")),
      ),
    ),
  );
}

export const knowledge = {
  async load(panel, state) {
    state.page = await panel.call("entries", { collection: "", ...pageOf(state) });
  },
  view(panel, state) {
    const add = async ({ text }, element) => {
      await panel.call("add_knowledge", { text });
      element.reset();
    };
    const rows = state.page.items.map((entry) => knowledgeRow(panel, state, entry));
    return [
      card(
        panel.t("knowledge"),
        panel.t("knowledgeHint"),
        form(
          panel,
          "stack",
          "add",
          add,
          area("text", panel.t("newKnowledge"), "", 4),
          h("div", {}, submit(panel.t("add"))),
        ),
      ),
      card(
        null,
        null,
        search(panel, state, panel.t("words")),
        list(panel, rows),
        pager(panel, state),
      ),
      trial(panel, state),
    ];
  },
};
