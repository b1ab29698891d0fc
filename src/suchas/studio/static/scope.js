// Which documents are shown: all, or those that a count, a change or a search has picked.

import { post } from "./api.js";
import { byId, counted, element, figure, redraw, shortened } from "./dom.js";

const TITLES = {
  missing: ({ field }) => `No ${field}`,
  several: ({ field }) => `Several values of ${field}`,
  gaps: ({ field }) => `Rows without ${field}`,
  doubted: ({ field }) => `Doubts about ${field}`,
  gained: ({ field }) => `More of ${field} than before`,
  lost: ({ field }) => `Less of ${field} than before`,
  altered: ({ field }) => `Another ${field} than before`,
  value: ({ field, text }) => `${field} is “${shortened(text, 40)}”`,
  search: ({ text }) => `“${shortened(text, 40)}”`,
};

export class Scope {
  /** The server's number for these documents. */
  selection = 0;
  filter = null;
  #documents = null;

  /** `onFilter` is given the filter that the user asks for, or null for none. */
  constructor(session, onFilter) {
    Object.assign(this, { session, onFilter });
  }

  get count() {
    return this.#documents?.length ?? this.session.about.documents;
  }

  indexOf(number) {
    return this.#documents?.indexOf(number) ?? number;
  }

  numberAt(index) {
    return index >= 0 && index < this.count ? (this.#documents?.[index] ?? index) : undefined;
  }

  /** A filter that leaves nothing is refused, so that some document is always open. */
  async choose(filter) {
    const { selection, documents } = filter ? await post("selections", filter) : { selection: 0 };
    if (documents?.length === 0)
      throw new Error(`${TITLES[filter.kind](filter)}: no such ${this.session.noun}.`);
    [this.selection, this.filter, this.#documents] = [selection, filter, documents];
    if (filter?.kind !== "search") byId("search").value = "";
  }

  /** A button that shows what a filter leaves. */
  button(filter, ...children) {
    const properties = { "data-key": JSON.stringify(filter), onclick: () => this.onFilter(filter) };
    return element(`button.filter.${filter.kind}`, properties, ...children);
  }

  show() {
    const { session, filter } = this;
    const all = counted(session.about.documents, session.noun);
    const clear = { title: "Show all (Esc)", "aria-label": "Show all", onclick: () => this.onFilter(null) };
    redraw(byId("shown"), [filter, this.count], () => [
      element("h2", {}, filter ? `${figure(this.count)} of ${all}` : all),
      filter &&
        element(
          "span.tag",
          {},
          element("bdi", {}, TITLES[filter.kind](filter)),
          element("button.icon", clear, "✕"),
        ),
    ]);
    const { fields, is_unchanged } = session.state;
    const shifts = fields.map(({ name, summary }) => [name, summary?.shifts ?? {}]);
    const changed = shifts.filter(([, counts]) => Object.keys(counts).length);
    redraw(byId("changes"), [is_unchanged, changed], () =>
      is_unchanged
        ? [element("small", {}, "The last change left all values as they were.")]
        : changed.map(this.#change),
    );
  }

  #change = ([field, { gained, lost, altered }]) =>
    element(
      "span.field",
      { hue: this.session.hueOf(field) },
      `${field}:`,
      gained && this.button({ kind: "gained", field }, counted(gained, `more ${this.session.noun}`)),
      lost && this.button({ kind: "lost", field }, `${figure(lost)} fewer`),
      altered && this.button({ kind: "altered", field }, `${figure(altered)} changed`),
    );
}
