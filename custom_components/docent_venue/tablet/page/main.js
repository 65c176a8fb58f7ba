// The tablet's page: it draws the screen that Home Assistant last sent.

import { diaryView } from "./diary.js";
import { enrolFromAddress, enrolmentView, forgetKey, storedKey } from "./enrolment.js";
import { frame, toast } from "./frame.js";
import { Link } from "./link.js";
import { narrationView } from "./narration.js";
import { plainView } from "./parts.js";
import { language, t } from "./text.js";
import { visitView } from "./visit.js";
import { welcomeView } from "./welcome.js";

const ABANDONED_MS = 90_000;
const VIEWS = {
  welcome: welcomeView,
  visit: visitView,
  diary: diaryView,
  narration: narrationView,
  enrolment: (app) => enrolmentView(app.problem, () => app.connect()),
  closed: () => plainView(t("closed"), t("closedBody")),
  connecting: () => plainView(t("connecting")),
  erasing: () => plainView(t("erasing"), t("erasingBody")),
};

class App {
  link;
  screen;
  /** A newcomer's consent, theme and mood, until the visit starts. */
  draft;
  problem;
  toast = toast;
  #shown;
  #abandoned;

  connect() {
    const key = storedKey();
    this.link =
      key &&
      new Link(key, {
        screen: (screen) => this.#show(screen),
        change: () => this.render(),
        revoked: () => {
          forgetKey(key);
          this.screen = this.draft = this.problem = undefined;
          this.connect();
        },
      });
    this.render();
  }

  /** Send a request for the visit on screen, and tell the visitor if it failed. */
  async send(message) {
    const outcome = await this.link.request({ ...message, session_id: this.screen?.session_id });
    const failed = !["accepted", "withdrawn"].includes(outcome);
    if (failed && !["erase", "done"].includes(message.type)) toast(t(outcome));
    return outcome;
  }

  pending(type) {
    return this.link.waiting.map(({ message }) => message).filter((m) => m.type === type);
  }

  speak(code) {
    document.documentElement.lang = code;
    if (this.screen?.view === "visit") this.send({ type: "language", language: code });
    this.render();
  }

  /** Get ready for a newcomer. */
  reset() {
    this.draft = undefined;
    this.link.withdraw(({ type }) => type === "start");
    this.speak(this.screen?.default_language ?? language());
  }

  /** Consent that someone gave and walked away from is not the next person's. */
  touched() {
    clearTimeout(this.#abandoned);
    this.#abandoned = setTimeout(
      () => this.screen?.view === "welcome" && this.reset(),
      ABANDONED_MS,
    );
  }

  render() {
    const { screen } = this;
    const name = this.#viewName();
    const key = JSON.stringify([name, screen?.session_id, language(), Boolean(this.draft)]);
    const inputs = JSON.stringify([screen?.cameras, screen?.themes]);
    if (this.#shown?.key !== key + inputs) {
      const [around, view] = [frame(this), VIEWS[name](this, screen)];
      this.#shown = { key: key + inputs, around, view };
      document.body.replaceChildren(around.header, view.root, around.footer);
    }
    this.#shown.around.update(name === "erasing" ? { ...screen, route: [] } : screen);
    this.#shown.view.update(screen);
  }

  #viewName() {
    if (!this.link) return "enrolment";
    if (!this.screen) return "connecting";
    const leaving = this.pending("erase").length || this.pending("done").length;
    return leaving && this.screen.session_id ? "erasing" : this.screen.view;
  }

  #show(screen) {
    if (!this.screen || this.screen.session_id !== screen.session_id) {
      const last = this.screen?.session_id;
      this.link.withdraw((m) => last && m.session_id === last && m.type !== "erase");
      document.documentElement.lang = screen.language ?? screen.default_language;
    }
    if (screen.view !== "welcome") this.draft = undefined;
    this.screen = screen;
    this.render();
  }
}

const app = new App();
document.documentElement.lang = navigator.language.startsWith("ko") ? "ko" : "en";
addEventListener("pointerdown", () => app.touched());
addEventListener("keydown", () => app.touched());
addEventListener("hashchange", () => location.reload());
app.problem = await enrolFromAddress();
app.connect();
