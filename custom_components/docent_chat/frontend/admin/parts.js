// What the tabs are made of.

import { h } from "/docent/frontend/dom.js";

export const card = (title, hint, ...children) =>
  h(
    "ha-card.padded.stack",
    {},
    title && h("h2", {}, title),
    hint && h("p.soft", {}, hint),
    children,
  );

/** A form whose `work(values, element)` runs as one of the panel's acts. */
export function form(panel, selector, key, work, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    const element = event.target;
    panel.act(() => work(Object.fromEntries(new FormData(element)), element));
  };
  return h(`form.${selector}`, { key, onsubmit }, children);
}

export const field = (name, label, value, more) =>
  h("input.grow", {
    name,
    placeholder: label,
    "aria-label": label,
    ".value": value ?? "",
    ...more,
  });

export const area = (name, label, value, rows) =>
  h("textarea", { name, rows, "aria-label": label, ".value": value ?? "" });

export const submit = (label) => h("button.accent.solid", { type: "submit" }, label);

export const action = (panel, label, work) =>
  h("button.small", { type: "button", onclick: () => panel.act(work) }, label);

/** A button for what cannot be undone. It asks first. */
export function removal(panel, label, work) {
  const onclick = () => window.confirm(`${label}?`) && panel.act(work);
  return h("button.small.alarm", { type: "button", onclick }, label);
}

export const list = (panel, rows) =>
  rows.length ? h("ul.list", {}, rows) : h("p.soft", {}, panel.t("nothing"));

export const search = (panel, state, label) =>
  form(
    panel,
    "row",
    "search",
    ({ words }) => Object.assign(state, { words, offsets: [0] }),
    field("words", label, state.words, { type: "search" }),
    submit(panel.t("search")),
  );

export const pageOf = (state) => ({ words: state.words ?? "", offset: state.offsets?.at(-1) ?? 0 });

export function pager(panel, state) {
  const offsets = state.offsets ?? [0];
  const go = (to) => () => Object.assign(state, { offsets: to });
  const { items, more } = state.page;
  return (
    (more || offsets.length > 1) &&
    h(
      "div.row",
      {},
      offsets.length > 1 && action(panel, panel.t("newer"), go(offsets.slice(0, -1))),
      more && action(panel, panel.t("older"), go([...offsets, offsets.at(-1) + items.length])),
    )
  );
}

export const when = (panel, t) =>
  new Date(t * 1000).toLocaleString(panel.hass.locale.language, {
    dateStyle: "short",
    timeStyle: "medium",
  });
