// Describe elements with `h`, and `draw` them in place. Text only ever goes in as text.
// Elements are kept between draws, so a button survives the update that comes mid-tap.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/** `h("p.note", {key, onclick, class, ".value": property, attribute}, ...children)` */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || undefined }, children };
}

export const icon = (name) => h("ha-icon", { icon: `mdi:${name}` });

function setProps(element, before, after) {
  for (const name in { ...before, ...after }) {
    const value = after[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on")) element[name] = value ?? null;
    else if (name.startsWith(".")) element[name.slice(1)] = value;
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

function create(parent, tag) {
  if (!tag) return document.createTextNode("");
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** Make a parent's children match the descriptions. */
export function draw(parent, descriptions) {
  const before = drawn.get(parent) ?? new Map();
  const after = new Map();
  [descriptions].flat(Infinity).forEach((item, index) => {
    if (item == null || item === false) return;
    const key = `${item.tag}/${item.props?.key ?? `#${index}`}`;
    const known = before.get(key);
    after.set(key, { item, old: known?.item, node: known?.node ?? create(parent, item.tag) });
  });
  for (const [key, { node }] of before) if (!after.has(key)) node.remove();
  let next = parent.firstChild;
  for (const entry of after.values()) {
    const { item, old, node } = entry;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (!item.tag) {
      if (item !== old) node.data = item;
    } else if (item !== old) {
      draw(node, item.children);
      setProps(node, old?.props ?? {}, item.props);
    }
    entry.old = undefined;
  }
  drawn.set(parent, after);
}

/** Load a style sheet for shadow roots to adopt. */
export async function loadSheet(url) {
  return new CSSStyleSheet().replace(await (await fetch(url)).text());
}
