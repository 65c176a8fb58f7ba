// Small helpers that build the page. Text only ever goes in as text.

const ICONS = {
  stop: "M8.5 3h7L21 8.5v7L15.5 21h-7L3 15.5v-7zM9 9h6v6H9z",
  bell: "M6 17V11a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21.5h4M12 3v2",
  exit: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  send: "M12 19V5M6 11l6-6 6 6",
  next: "M5 12h14M13 6l6 6-6 6",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  pin: "M12 21s7-6.2 7-11a7 7 0 0 0-14 0c0 4.8 7 11 7 11zM12 12.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5z",
  camera: "M3 7h12v10H3zM15 11l6-3.5v9L15 13",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  book: "M12 6c-2-1.5-5-2-8-1.5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5v-13c-3-.5-6 0-8 1.5zM12 6v13",
  erase: "M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 15a3 3 0 1 0 0-6 3 3 0 0 0 0 6z",
  shield: "M12 3l8 3v6c0 4.5-3.3 7.8-8 9-4.7-1.2-8-4.5-8-9V6z",
  robot: "M5 8h14v11H5zM12 4v4M9.5 12.5v1.5M14.5 12.5v1.5M2 12v3M22 12v3",
  calm: "M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20zM7 10q1.5 1.5 3 0M14 10q1.5 1.5 3 0M9.5 15.5q2.5 1.5 5 0",
  excited:
    "M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20zM7 10q1.5-2 3 0M14 10q1.5-2 3 0M8 13.5h8a4 4 0 0 1-8 0z",
  tired: "M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20zM7 11l3-1M17 11l-3-1M10 16.5q2-1.5 4 0",
  neutral: "M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20zM9 9v2M15 9v2M9 15.5h6",
};

/** Make `tag.class.class`. A key that starts with `on` is a listener. */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== undefined) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function picture(name) {
  return name && h("img", { src: `pictures/${encodeURIComponent(name)}`, alt: "" });
}

/**
 * Show one child for each item, and keep those whose item is unchanged, so that a
 * finger, the focus or a screen reader never loses its place. Returns the new items.
 */
export function sync(parent, items, make) {
  const old = new Map([...parent.children].map((child) => [child.item, child]));
  const added = [];
  const wanted = items.filter(Boolean).map((item) => {
    const key = JSON.stringify(item);
    if (old.has(key)) return old.get(key);
    added.push(item);
    return Object.assign(make(item), { item: key });
  });
  for (const child of old.values()) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child)
      parent.insertBefore(child, parent.children[index] ?? null);
  });
  return added;
}

/**
 * Open a dialog, which any button in it closes. It is not modal, because a modal would
 * put the stop button out of reach.
 */
export function ask(title, ...content) {
  document.querySelector("dialog")?.remove();
  const main = document.querySelector("main");
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclick: ({ target }) => target.closest("button") && dialog.close(),
      onkeydown: ({ key }) => key === "Escape" && dialog.close(),
      onclose: () => {
        dialog.remove();
        main.inert = Boolean(document.querySelector("dialog"));
      },
    },
    h("div.sheet", { tabindex: -1, autofocus: "" }, h("h2", {}, title), ...content),
  );
  document.body.append(dialog);
  main.inert = true;
  dialog.show();
  return dialog;
}
