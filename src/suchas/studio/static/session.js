// What the server knows, kept current.

import { get, post } from "./api.js";
import { HUES } from "./highlights.js";

const IDLE_POLL_MS = 1000;

export class Session {
  state = { revision: -1, fields: [], questions: [] };
  /** Why the server cannot be reached, if it cannot. */
  outage = null;
  onChange;
  #wake;

  /** `about` is what holds for the whole run. */
  constructor(about) {
    this.about = about;
    this.noun = about.has_lines ? "line" : "document";
  }

  get names() {
    return this.state.fields.map((field) => field.name);
  }

  hueOf = (name) => HUES[(this.state.fields.find((field) => field.name === name)?.colour ?? 0) % HUES.length];

  /** While it is busy, the server holds each answer back until it has news. */
  async follow() {
    for (;;) {
      const outage = this.outage;
      const state = await get("state", { since: this.state.revision }).then(
        (news) => ((this.outage = null), news),
        (error) => void (this.outage = error.message),
      );
      if (!this.#adopt(state) && outage !== this.outage) this.onChange();
      if (!this.outage && this.state.activity !== "idle") continue;
      await new Promise((resolve) => setTimeout((this.#wake = resolve), IDLE_POLL_MS));
    }
  }

  /** Sends only what changes, so that tabs never overwrite each other. */
  async change(path, body, given, use = () => {}) {
    const answer = await post(path, body, given);
    use(answer);
    this.#adopt(answer.state);
    this.#wake?.();
    return answer;
  }

  #adopt(state) {
    if (!(state?.revision >= this.state.revision)) return false;
    this.state = state;
    this.onChange();
    return true;
  }
}
