// The tablet's key: where it is kept, and how a one-time code buys it.

import { h } from "./dom.js";
import { plainView } from "./parts.js";
import { t } from "./text.js";

const LAST = "docent.tablet";
const slot = (id) => `${LAST}.${id}`;
const tabletId = () => new URLSearchParams(location.search).get("id") ?? localStorage.getItem(LAST);

export const storedKey = () => localStorage.getItem(slot(tabletId()));

export function forgetKey(key) {
  if (storedKey() === key) localStorage.removeItem(slot(tabletId()));
}

function keep(id, key) {
  localStorage.setItem(slot(id), key);
  localStorage.setItem(LAST, id);
  history.replaceState(null, "", `?id=${encodeURIComponent(id)}`);
}

/** Resolves to the name of what went wrong, if anything did. */
async function enrol(code) {
  try {
    const body = JSON.stringify({ code });
    const response = await fetch("/api/docent_venue/enrol", { method: "POST", body });
    if (!response.ok) return [400, 403].includes(response.status) ? "badCode" : "unreachable";
    const { tablet_id, key } = await response.json();
    keep(tablet_id, key);
  } catch {
    return "unreachable";
  }
}

/** Take a `#code=` or `#key=` out of the address, and out of the history. */
export async function enrolFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
  if (given.has("key")) keep(tabletId(), given.get("key"));
  return given.has("code") ? enrol(given.get("code")) : undefined;
}

export function enrolmentView(problem, enrolled) {
  const alert = h("p.problem", { role: "alert" }, problem && t(problem));
  const code = h("input", {
    "aria-label": t("code"),
    placeholder: "XXXXX-XXXXX",
    autocomplete: "off",
    autocapitalize: "characters",
    maxlength: 20,
    required: "",
  });
  async function onsubmit(event) {
    event.preventDefault();
    const failed = await enrol(code.value);
    if (failed) alert.textContent = t(failed);
    else enrolled();
  }
  const button = h("button.primary", { type: "submit" }, t("enrol"));
  return plainView(t("enrolTitle"), t("enrolBody"), h("form", { onsubmit }, code, button), alert);
}
