// The stage page: visits, the model's health and chat, beside the floor plan.

import { api, poll } from "./api.js";
import { freeName, showFloor } from "./floor.js";

const SHOWN_MESSAGES = 50;
const REPLIES = {
  script: [],
  down: [{ status: 500 }],
  limited: [{ status: 429 }],
  hang: [{ hang: true }],
};

const find = (selector) => document.querySelector(selector);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Replace a list's items only when they changed, so that selection and scroll stay. */
function fill(list, items) {
  if (list.textContent === items.map((item) => item.textContent).join("")) return false;
  list.replaceChildren(...items);
  return true;
}

function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(form)));
  };
}

async function showTablets() {
  const ids = await api("GET", "tablets");
  const form = find("#visit");
  form.tablet.append(...ids.map((id) => new Option(id)));
  onSubmit(form, async ({ tablet }) => {
    await api("POST", "visits", { tablet, person: freeName("visitor") });
    form.tablet.selectedIndex = (form.tablet.selectedIndex + 1) % ids.length;
  });
  poll(500, async () => {
    const items = ids.map(async (id) => {
      const sent = await api("GET", `tablets/${id}`);
      const text = sent.findLast((card) => card.text)?.text ?? "Nothing yet.";
      const options = sent.findLast((card) => card.options?.length)?.options ?? [];
      const chips = options.map((label) => make("span", { className: "option" }, label));
      const link = make("a", { href: `tablets/${id}/open`, target: "_blank" }, id);
      return make("li", {}, link, make("div", {}, text), ...chips);
    });
    fill(find("#tablets"), await Promise.all(items));
  });
}

function showChat(bridges) {
  const form = find("#chat");
  const mine = [];
  form.bridge.append(...bridges.map((bridge) => new Option(bridge)));
  onSubmit(form, async ({ bridge, room, user, text }) => {
    const t = Date.now() / 1000;
    await api("POST", `chat/${bridge}`, { room, user, text });
    mine.push({ t, bridge, room, user, text });
    form.text.value = "";
  });
  poll(400, async () => {
    const bridge = form.bridge.value;
    const sent = await api("GET", `chat/${bridge}`);
    const items = [...sent, ...mine.filter((message) => message.bridge === bridge)]
      .sort((a, b) => a.t - b.t)
      .slice(-SHOWN_MESSAGES)
      .map(({ room, user, text, files = [] }) =>
        make(
          "li",
          { className: user ? "mine" : "" },
          make("small", {}, `${user ? `User ${user}` : "Bot"} in ${room}`),
          [text, ...files].filter(Boolean).join("\n"),
        ),
      );
    if (fill(find("#said"), items)) find("#said").scrollTop = find("#said").scrollHeight;
  });
}

const floor = await api("GET", "floor");
for (const [label, href] of Object.entries(floor.links)) {
  if (label !== "Stage") find("#links").append(make("a", { href, target: "_blank" }, label));
}
find("#model").onchange = ({ target }) => api("PUT", "model", { replies: REPLIES[target.value] });
showFloor(floor);
showChat(await api("GET", "chat"));
// Tablets need the demo's own Home Assistant.
if (floor.links.Tablet) showTablets();
else for (const element of document.querySelectorAll(".with-tablets")) element.remove();
