// The tablets and their visits or, with `enrolment: true`, their enrolment.

import { Card, defineCard, pill } from "/docent/frontend/card.js";
import { h, icon } from "/docent/frontend/dom.js";
import { devicesOf } from "/docent/frontend/layout.js";
import { clock } from "/docent/frontend/text.js";

export const TABLETS = "docent_venue/tablets";

class VisitsCard extends Card {
  feeds = [TABLETS];

  render() {
    const tablets = this.data(TABLETS)?.tablets;
    return h(
      "ha-card",
      {},
      h("ul.list.live", {}, tablets?.map(this.#tablet, this)),
      !tablets?.length && h("p.soft.padded", {}, this.t("noTablets")),
    );
  }

  #tablet(tablet) {
    const { id, name, visit, calling, enrolled, connected } = tablet;
    const unbound = ["waiting", "ambiguous", "lost"].includes(visit?.binding);
    const tone = calling ? "alarm" : visit ? "accent" : "info";
    const buttons =
      this.config.enrolment || !enrolled ? this.#enrolment(tablet) : this.#end(tablet);
    return h(
      "li.padded.stack",
      { key: id, "aria-label": name },
      h(
        "div.row",
        {},
        h("span.badge", { class: tone }, icon(visit ? "walk" : "tablet")),
        h("div.grow", {}, h("h3", {}, name), h("p.soft", {}, this.#summary(tablet))),
        enrolled && !connected && pill("warning", this.t("tabletOffline")),
        buttons,
      ),
      unbound &&
        h("p.notice.warning", {}, icon("account-question"), this.t(`binding.${visit.binding}`)),
      calling &&
        h(
          "div.notice.alarm",
          { key: "call" },
          icon("hand-wave"),
          h("b.grow", {}, this.t("calling")),
          this.mayOperate &&
            this.button(this.t("answer"), () => this.#answer(id), {
              key: `answer/${id}`,
              look: "solid small",
            }),
        ),
    );
  }

  #summary({ visit, enrolled, vip }) {
    if (!enrolled) return this.t("notEnrolled");
    if (this.config.enrolment) return this.t("enrolled");
    if (!visit) return this.t(vip ? "vip" : "free");
    const time = clock(this.hass, visit.active_at, false);
    return `${visit.zone ?? this.t("lobby")} · ${this.t("activeAt", { time })}`;
  }

  #end({ id, name, visit }) {
    const end = async () => {
      if (await this.confirm(this.t("endVisit"), this.t("endAsk", { name }), this.t("endVisit"))) {
        await this.act("docent_venue.end_session", { session_id: visit.id });
      }
    };
    return (
      visit &&
      this.mayOperate &&
      this.button(this.t("end"), end, { key: `end/${id}`, look: "small" })
    );
  }

  #enrolment({ id, name, enrolled }) {
    const revoke = async () => {
      if (await this.confirm(this.t("revoke"), this.t("revokeAsk", { name }), this.t("revoke"))) {
        await this.act("docent_venue.revoke_tablet", { tablet_id: id });
      }
    };
    const enrol = () => this.#enrol(id, name);
    return [
      enrolled &&
        this.mayOperate &&
        this.button(this.t("revoke"), revoke, { key: `revoke/${id}`, look: "small" }),
      this.role === "admin" &&
        this.button(this.t("enrol"), enrol, { key: `enrol/${id}`, look: "small accent" }),
    ];
  }

  async #enrol(tablet_id, name) {
    const invitation = await this.act("docent_venue.enrol_tablet", { tablet_id }, true);
    const { qr, url, code } = invitation;
    const minutes = Math.round(invitation.expires_in / 60);
    await this.tell(this.t("enrolTitle", { name }), [
      h("img", { src: qr, alt: "QR", width: 240, style: "display: block; margin: 8px auto" }),
      h("p", { style: "text-align: center; font: 500 24px monospace" }, code),
      h("p", {}, this.t("enrolHow", { minutes, address: url.split("#")[0] })),
    ]);
  }

  #answer(id) {
    const device = devicesOf(this.hass, "docent_venue").find((d) => d.serial_number === id);
    return this.act("button.press", { entity_id: device.entities.answer_call });
  }
}

defineCard("docent-visits-card", VisitsCard, "Docent visits");
