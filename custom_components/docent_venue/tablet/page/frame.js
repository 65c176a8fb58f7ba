// What surrounds every screen: the route, the language, and the three ways out.

import { ask, h, icon, sync } from "./dom.js";
import { notice, routeStop } from "./parts.js";
import { language, t } from "./text.js";

const TOAST_MS = 6000;

async function stopRobots(app) {
  const unsent = () => app.toast(t("stopUnsent"), true);
  // A dead link can take seconds to show, and this must not look as if it worked.
  const timer = setTimeout(unsent, app.link.online ? 700 : 0);
  const outcome = await app.link.request({ type: "stop_robots" });
  clearTimeout(timer);
  if (outcome === "accepted") app.toast(t("stopped"));
  else if (outcome === "refused") app.toast(t("noRobots"), true);
  else unsent();
}

function askToEnd(app) {
  if (!app.screen?.session_id) return app.reset();
  const erase = async () => {
    app.link.withdraw(({ type }) => ["option", "text"].includes(type));
    if ((await app.send({ type: "erase" })) === "accepted") app.toast(t("erased"));
  };
  const finish = () => app.send({ type: "finish" });
  ask(
    t("endTitle"),
    h("p", {}, t("endBody")),
    app.screen.view === "visit" && h("button.primary", { onclick: finish }, t("endDiary")),
    h("button.secondary.danger", { onclick: erase }, t("endErase")),
    h("button.quiet", {}, t("carryOn")),
  );
}

function showPrivacy(app) {
  ask(t("privacy"), notice(app.screen?.cameras ?? true), h("button.secondary", {}, t("close")));
}

export function frame(app) {
  const other = language() === "ko" ? "en" : "ko";
  const route = h("ol.route", { "aria-label": t("route") });
  const header = h(
    "header.top",
    {},
    h("div.brand", {}, h("div.orb"), h("span", {}, "Docent")),
    route,
    h(
      "button.round.quiet",
      { onclick: () => showPrivacy(app), "aria-label": t("privacy") },
      icon("shield"),
    ),
    h("button.quiet", { lang: other, onclick: () => app.speak(other) }, t("otherLanguage")),
  );

  const staffLabel = h("span");
  const callStaff = () => app.send({ type: "call_staff", called: !app.screen?.staff_called });
  const staff = h("button.secondary", { onclick: callStaff }, icon("bell"), staffLabel);
  const stop = h("button.stop", { onclick: () => stopRobots(app) }, icon("stop"), t("stop"));
  const end = h("button.secondary", { onclick: () => askToEnd(app) }, icon("exit"), t("end"));
  const status = h("p.status", { role: "status" });
  const footer = h("footer.bottom", {}, stop, staff, status, end);

  function update(screen) {
    footer.hidden = !app.link;
    const stops = (screen?.route ?? []).map((stop, index) => ({ ...stop, number: index + 1 }));
    sync(route, stops, routeStop);
    staffLabel.textContent = t(screen?.staff_called ? "staffCalled" : "staff");
    staff.classList.toggle("lit", Boolean(screen?.staff_called));
    end.hidden = screen?.view === "narration";
    status.textContent = screen && !app.link.online ? t("offline") : "";
  }
  return { header, footer, update };
}

export function toast(text, urgent = false) {
  document.querySelector(".toast")?.remove();
  const element = h(`p.toast${urgent ? ".urgent" : ""}`, { role: "alert" }, text);
  document.body.append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}
