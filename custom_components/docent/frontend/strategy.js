// The `custom:docent` dashboard strategy. It builds the console from the members in use.
//
// A member's module exports one function. It gets `{hass, role, t}` and returns any of:
//   figures         [{entity, label}] for the status bar
//   beside          cards for the column beside the floor plan
//   aboveTail       cards for the next column, above the event tail
//   views           [{title, path, sections}]
//   infrastructure  sections of that view
//   footer          a card that stays on screen in every view

import "./day-card.js";
import "./floor-card.js";
import "./status-card.js";
import "./tail-card.js";
import { devicesOf, heading, section, tile } from "./layout.js";
import { translate } from "./text.js";

const ORDER = ["robots", "venue", "vision", "chat"];
const COLUMNS = 4;

const rank = (url) => ORDER.findIndex((member) => url.startsWith(`/docent_${member}/`));
const custom = (name, more) => ({ type: `custom:docent-${name}-card`, ...more });

// Agents have no cards of their own: core's show all that they have.
function agentSections(hass) {
  return devicesOf(hass, "docent_agents").flatMap(({ name, entities, names }) => {
    const keys = ["requests", "failures", "latency", "tokens_today"];
    const tiles = keys.map((key) => tile(entities[key], { name: names[entities[key]] }));
    return tiles.some(Boolean) ? [section([heading(name, "creation"), tiles])] : [];
  });
}

class DocentStrategy extends HTMLElement {
  static noEditor = true;
  static registryDependencies = ["entities", "devices", "language"];

  static async generate(config, connected) {
    const hass = { ...connected, localize: await connected.loadBackendTranslation("entity") };
    const t = (key, values) => translate(hass, key, values);
    const { role, data } = await hass.callWS({ type: "docent/console" });
    const shares = await Promise.all(
      data.modules
        .sort((a, b) => rank(a) - rank(b))
        .map(async (url) => (await import(url)).default({ hass, role, t })),
    );
    const all = (part) => shares.flatMap((share) => share[part] ?? []).filter(Boolean);
    const [footer] = all("footer");
    const beside = all("beside");
    // A site that only has a chat bot has no day to open, and no floor to tell of.
    const venue = data.has_plan || all("figures").length > 0;
    const status = section([custom("status", { figures: all("figures"), venue })], COLUMNS);
    const miniature = (config.infrastructure ?? []).map((entity) => tile(entity));

    const live = [
      data.has_plan && section([heading(t("floor"), "floor-plan"), custom("floor")], 2),
      beside.length > 0 && section(beside),
      venue &&
        section([...all("aboveTail"), heading(t("events"), "timeline-text"), custom("tail")]),
      !shares.length && section([{ type: "markdown", content: t("empty") }]),
    ];
    const infrastructure = [
      miniature.length > 0 && section([heading(t("miniature"), "factory"), miniature]),
      ...all("infrastructure"),
      ...agentSections(hass),
    ];
    const views = [
      { title: t("view.live"), path: "live", sections: live },
      venue && { title: t("view.day"), path: "day", sections: [section([custom("day")], COLUMNS)] },
      ...all("views"),
      { title: t("view.infrastructure"), path: "infrastructure", sections: infrastructure },
    ];
    if (role === "admin") {
      await Promise.all([import("./editor/drawing-card.js"), import("./editor/files-card.js")]);
      const sections = [
        section([heading(t("floor"), "vector-polygon"), custom("drawing")], COLUMNS),
        section([heading(t("files"), "file-document-edit"), custom("files")], COLUMNS),
      ];
      views.push({ title: t("view.site"), path: "site", sections });
    }
    return {
      views: views
        .filter((view) => view.sections?.some(Boolean))
        .map((view) => ({
          ...view,
          type: "sections",
          max_columns: COLUMNS,
          sections: [status, ...view.sections.filter(Boolean)],
          footer: footer && { card: footer },
        })),
    };
  }
}

customElements.define("ll-strategy-dashboard-docent", DocentStrategy);
window.customStrategies ??= [];
window.customStrategies.push({ type: "docent", strategyType: "dashboard", name: "Docent" });
