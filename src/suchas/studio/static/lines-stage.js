// Short documents, such as a log's lines, whole and one under another.
// Like every stage, it has the `sheets` that are drawn, and can `open` one and tell the `sheetAt` a node.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { Scroller } from "./scroller.js";
import { Sheet } from "./sheet.js";
import { TextView } from "./text-view.js";

const LINE_HEIGHT = 28;

export class LinesStage {
  #sheets = new WeakMap();
  #open = null;
  #scroller;

  constructor(scope, onDrawn) {
    this.scope = scope;
    this.#scroller = new Scroller(byId("stage"), LINE_HEIGHT, (...part) => this.#load(...part), onDrawn);
  }

  get sheets() {
    return this.#scroller.rows.map((row) => this.#sheets.get(row));
  }

  sheetAt(node) {
    return this.#sheets.get(node.closest?.(".line"));
  }

  rescope() {
    return this.#scroller.show(this.scope.count);
  }

  async open(number) {
    return (this.#open = this.#sheets.get(await this.#scroller.reveal(this.scope.indexOf(number))));
  }

  decorate() {
    for (const row of this.#scroller.rows) {
      const sheet = this.#sheets.get(row);
      Object.assign(row, { ariaCurrent: sheet === this.#open, className: `line ${sheet.progress}` });
    }
  }

  async #load(first, count) {
    const entries = await get("documents", { selection: this.scope.selection, first, count });
    return entries.map((entry) => {
      const view = entry.problem ? null : new TextView(entry.text);
      const was = entry.was?.map((value) => element("del", {}, value));
      const row = element(
        "div.line",
        {},
        element("span.number", { title: entry.name }, entry.name.match(/\d+$/)?.[0] ?? `${entry.number + 1}`),
        view?.root ?? element("span.failed", {}, entry.problem),
        was?.length > 0 && element("small.was", {}, "was ", was),
      );
      this.#sheets.set(row, new Sheet(entry, view));
      return row;
    });
  }
}
