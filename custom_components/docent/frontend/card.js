// What every Docent card shares: feeds, words, roles, actions and the look.

import { draw, h, icon, loadSheet } from "./dom.js";
import { feed } from "./feed.js";
import { hasText, translate } from "./text.js";

const SHEET = await loadSheet(new URL("card.css", import.meta.url));
const shared = {};

// The frontend replaces the element registry while it starts, so wait until it has.
await customElements.whenDefined("home-assistant");

export class Card extends HTMLElement {
  /** The feeds that it draws from. */
  feeds = [];
  /** The entities whose changes it draws. */
  watched = [];
  sheets = [];
  #hass;
  #due = false;
  #busy = new Set();

  setConfig(config) {
    this.config = config;
    this.update();
  }

  getGridOptions() {
    return { columns: "full", rows: "auto" };
  }

  get hass() {
    return this.#hass;
  }

  set hass(hass) {
    const old = this.#hass;
    this.#hass = hass;
    if (!old && this.isConnected) this.connectedCallback();
    const moved = (id) => old.states[id] !== hass.states[id];
    const parts = ["language", "entities", "devices", "connected", "formatEntityState"];
    if (!old || parts.some((part) => old[part] !== hass[part]) || this.watched.some(moved)) {
      this.update();
    }
  }

  connectedCallback() {
    if (!this.#hass) return;
    for (const type of this.feeds) feed(type).follow(this);
    this.update();
  }

  disconnectedCallback() {
    for (const type of this.feeds) feed(type).cards.delete(this);
  }

  /** Draw again, once, after whatever is running now. */
  update() {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      if (!this.#hass || !this.config) return;
      if (!this.shadowRoot) {
        this.attachShadow({ mode: "open" }).adoptedStyleSheets = [SHEET, ...this.sheets];
      }
      this.toggleAttribute("stale", this.stale);
      draw(this.shadowRoot, this.render());
    });
  }

  data(type) {
    return feed(type).data;
  }

  get stale() {
    return this.feeds.some((type) => feed(type).stale);
  }

  /** Home Assistant checks the role again. This only hides what would be refused. */
  get role() {
    return feed(this.feeds[0]).role;
  }

  get mayOperate() {
    return this.role === "operator" || this.role === "admin";
  }

  t(key, values) {
    return translate(this.#hass, key, values);
  }

  /** Return a stable code in words, or as it is if it has none. */
  code(value) {
    if (hasText(`code.${value}`)) return this.t(`code.${value}`);
    // An e-stop button that is wired to Home Assistant is known by its entity.
    return this.#hass.states[value]?.attributes.friendly_name ?? String(value).replaceAll("_", " ");
  }

  /** Return words that the console shares with chat, once they have arrived. */
  shared(key, name) {
    const { language } = this.#hass;
    shared[language] ??= { cards: new Set() };
    const entry = shared[language];
    if (!entry.words) {
      entry.cards.add(this);
      const request = { language, category: "common", integration: "docent" };
      entry.asking ??= this.#hass.callWS({ type: "frontend/get_translations", ...request }).then(
        ({ resources }) => {
          entry.words = resources;
          for (const card of entry.cards) card.update();
          entry.cards.clear();
        },
        () => delete shared[language],
      );
    }
    const words = entry.words?.[`component.docent.common.${key}`] ?? name ?? "";
    return words.replace("{name}", () => name);
  }

  /** Run `domain.action`, and return its response if `answer` asks for it. */
  async act(action, data = {}, answer = false) {
    const [domain, service] = action.split(".");
    const message = { domain, service, service_data: data, return_response: answer };
    return (await this.#hass.callWS({ type: "call_service", ...message })).response;
  }

  /** Return a button that rests while `run` works, and says why if that fails. */
  button(label, run, { symbol, look, key = label, ...props } = {}) {
    const onclick = async () => {
      this.#busy.add(key);
      this.update();
      try {
        await run();
      } catch (error) {
        this.toast(await this.#explain(error));
      }
      this.#busy.delete(key);
      this.update();
    };
    const disabled = this.#busy.has(key);
    return h(
      "button",
      { key, class: look, disabled, onclick, ...props },
      symbol && icon(symbol),
      label,
    );
  }

  async #explain(error) {
    const { translation_domain: domain, translation_key: key } = error;
    if (!domain) return error.message ?? this.t("unreachable");
    const localize = await this.#hass.loadBackendTranslation("exceptions", domain);
    const path = `component.${domain}.exceptions.${key}.message`;
    return localize(path, error.translation_placeholders) || error.message;
  }

  fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  toast(message) {
    this.fire("hass-notification", { message });
  }

  /** Ask in Home Assistant's own dialog. `content` is text or descriptions. */
  async confirm(title, content, confirmText, destructive = true) {
    const { showConfirmationDialog } = await window.loadCardHelpers();
    const text = fragment(content);
    return showConfirmationDialog(this, { title, text, confirmText, destructive });
  }

  async tell(title, content) {
    const { showAlertDialog } = await window.loadCardHelpers();
    return showAlertDialog(this, { title, text: fragment(content), confirmText: this.t("close") });
  }
}

function fragment(content) {
  const box = document.createElement("div");
  draw(box, content);
  return box;
}

/** Define `custom:TYPE`. With a name, the card picker offers it. */
export function defineCard(type, card, name) {
  customElements.define(type, card);
  window.customCards ??= [];
  if (name) window.customCards.push({ type, name });
}

export const pill = (tone, text, symbol) =>
  h("span.pill", { class: tone }, symbol && icon(symbol), text);
