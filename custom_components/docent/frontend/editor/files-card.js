// Edit playbooks and the other site files as text.

import { defineCard } from "../card.js";
import { h } from "../dom.js";
import { EDITOR_SHEET, EditorCard } from "./editor.js";

const PLAYBOOK = `when: incident
zone:
title: { en: "", ko: "" }
brief: What the model should do here.
default:
  say: { en: "", ko: "" }
`;

const address = (name) => `site/${name.split("/").map(encodeURIComponent).join("/")}`;

class FilesCard extends EditorCard {
  sheets = [EDITOR_SHEET];
  #names = [];
  #name;
  #text = "";

  async start() {
    this.#names = await (await this.request("site")).json();
    const first = this.#names.find((name) => name.startsWith("playbooks/")) ?? this.#names[0];
    await this.#open(this.#names.includes(this.#name) ? this.#name : first);
  }

  takeOver(earlier) {
    this.#names = earlier.#names;
    this.#name = earlier.#name;
    this.#text = earlier.#text;
  }

  content() {
    return { path: address(this.#name), body: this.#text };
  }

  async #open(name) {
    const text = name && (await (await this.load(address(name)))?.text());
    this.#name = name;
    this.#text = text ?? "";
    this.update();
  }

  render() {
    const onchange = async ({ target }) => {
      const { value } = target;
      target.value = this.#name;
      if (await this.mayDiscard()) await this.#open(value);
    };
    const oninput = ({ target }) => {
      this.#text = target.value;
      this.edited();
    };
    const lines = this.#text.split("\n");
    const faulty = this.outcome?.faults?.find(({ file }) => file === this.#name)?.line;
    const number = (_, index) => h("div", { class: index + 1 === faulty && "faulty" }, index + 1);
    const options = this.#names.map((name) => h("option", { key: name }, name));
    return h(
      "ha-card",
      {},
      h(
        "div.padded.wrap",
        {},
        h("select", { "aria-label": this.t("file"), ".value": this.#name, onchange }, options),
        this.button(this.t("newPlaybook"), () => this.#create(), { symbol: "plus" }),
        this.#name?.includes("playbooks/") && this.button(this.t("delete"), () => this.#delete()),
        h("span.grow", {}),
        this.saveButtons(() => this.start()),
      ),
      this.#name &&
        h(
          "div.source",
          {},
          h("div.gutter", { "aria-hidden": "true" }, lines.map(number)),
          h("textarea", {
            "aria-label": this.#name,
            ".value": this.#text,
            rows: lines.length + 1,
            wrap: "off",
            spellcheck: "false",
            autocapitalize: "off",
            oninput,
          }),
        ),
      this.findings(() =>
        this.shadowRoot.querySelector(".faulty")?.scrollIntoView({ block: "center" }),
      ),
    );
  }

  async #create() {
    if (!(await this.mayDiscard())) return;
    const { showPromptDialog } = await window.loadCardHelpers();
    const typed = await showPromptDialog(this, {
      title: this.t("newPlaybook"),
      inputLabel: this.t("id"),
    });
    if (!typed?.trim()) return;
    const name = `playbooks/${typed.trim().replace(/\.ya?ml$/, "")}.yaml`;
    if (this.#names.includes(name)) return this.#open(name);
    this.#names = [...this.#names, name].sort();
    this.#name = name;
    this.#text = PLAYBOOK;
    this.etag = '"absent"';
    this.edited();
  }

  async #delete() {
    if (!(await this.confirm(this.t("delete"), this.#name, this.t("delete")))) return;
    const headers = { "If-Match": this.etag };
    const response = await this.request(address(this.#name), { method: "DELETE", headers });
    if (response.ok) await this.start();
    else this.outcome = await this.judge(response);
  }
}

defineCard("docent-files-card", FilesCard);
