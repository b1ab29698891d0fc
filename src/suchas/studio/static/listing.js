// The list of documents, each with its first values.

import { get } from "./api.js";
import { byId, counted, drawName, element } from "./dom.js";
import { Scroller } from "./scroller.js";

const ENTRY_HEIGHT = 54;
const SIGNS = { done: "✓", started: "•" };

export class Listing {
  #shown = "";
  #open = null;
  #scroller = new Scroller(
    byId("list"),
    ENTRY_HEIGHT,
    (...part) => this.#load(...part),
    () => this.#mark(),
  );

  constructor(session, scope, onOpen) {
    Object.assign(this, { session, scope, onOpen });
  }

  show(open) {
    const { lesson, rule, counted } = this.session.state;
    const shown = `${this.scope.selection} ${lesson} ${rule} ${counted}`;
    if (shown !== this.#shown) this.#scroller.show(this.scope.count);
    if (open !== this.#open) this.#scroller.reveal(this.scope.indexOf(open));
    [this.#shown, this.#open] = [shown, open];
    this.#mark();
  }

  #mark() {
    for (const row of this.#scroller.rows) row.ariaCurrent = Number(row.value) === this.#open;
  }

  async #load(first, count) {
    const entries = await get("documents", { selection: this.scope.selection, first, count });
    const drawValue = ([field, value]) => element("mark", { hue: this.session.hueOf(field) }, value);
    return entries.map(({ number, name, progress, rows, values, problem, was = [] }) =>
      element(
        "button.entry",
        { value: number, onclick: () => this.onOpen(number) },
        drawName(name),
        progress && element(`span.${progress}`, { title: progress }, SIGNS[progress]),
        rows !== null && rows !== 1 && element("small", {}, counted(rows, "row")),
        element(
          problem ? "span.excerpt.failed" : "span.excerpt",
          {},
          problem ?? [was.map((value) => element("del", {}, value)), values.map(drawValue)],
        ),
      ),
    );
  }
}
