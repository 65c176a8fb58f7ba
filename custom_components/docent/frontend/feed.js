// Live state from Home Assistant. The next request leaves only after the last answer was
// drawn, so a slow display skips frames and never falls behind.

const USUAL_PAUSE = 1000;
const PAUSES = { "docent/floor": 200, "docent/plan": 500 };
const GRACE = 1500;
const PATIENCE = 10_000;

const feeds = new Map();
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

class Feed {
  cards = new Set();
  data;
  role;
  stale = false;
  /** When the last answer was asked for, by `Date.now()`. */
  heard = Date.now();
  #revision;
  #running = false;

  constructor(type) {
    this.type = type;
    this.pause = PAUSES[type] ?? USUAL_PAUSE;
  }

  async follow(card) {
    this.cards.add(card);
    if (this.#running) return;
    this.#running = true;
    const watchdog = setInterval(() => this.#judge(), 500);
    while (this.cards.size) {
      const due = sleep(this.pause);
      await Promise.race([this.#ask().catch(() => this.#judge()), sleep(PATIENCE)]);
      await due;
    }
    clearInterval(watchdog);
    this.#running = false;
  }

  async #ask() {
    const [{ hass }] = this.cards;
    const asked = Date.now();
    const answer = await hass.callWS({ type: this.type, revision: this.#revision });
    if (asked < this.heard) return;
    const changed = "data" in answer || answer.role !== this.role;
    if ("data" in answer) this.data = answer.data;
    this.role = answer.role;
    this.#revision = answer.revision;
    this.heard = asked;
    this.#judge(changed);
  }

  #judge(changed) {
    const was = this.stale;
    this.stale = Date.now() - this.heard > this.pause + GRACE;
    if (changed || was || this.stale) for (const card of this.cards) card.update();
  }
}

/** Return a feed, which all the cards on the page share. */
export function feed(type) {
  if (!feeds.has(type)) feeds.set(type, new Feed(type));
  return feeds.get(type);
}

/** Read a feed once. */
export const read = async (hass, type) => (await hass.callWS({ type })).data;
