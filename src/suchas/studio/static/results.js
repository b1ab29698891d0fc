// All the rows of the documents that are shown, as one table, and its downloads.

import { call, get } from "./api.js";
import { byId, counted, drawName, element, redraw, toast } from "./dom.js";
import { Scroller } from "./scroller.js";
import { coalesced } from "./turns.js";

const ROW_HEIGHT = 28;
const [NARROWEST, WIDEST] = [16, 60];

export class Results {
  #shown = {};
  #open = null;
  /** Each column's longest text so far, by which it gets its width. */
  #lengths = [];
  #scroller = new Scroller(
    byId("table"),
    ROW_HEIGHT,
    (...part) => this.#load(...part),
    () => this.#mark(),
  );

  /** `onOpen` is given a document's number, and the field and value that were clicked. */
  constructor(session, scope, onOpen) {
    Object.assign(this, { session, scope, onOpen });
    byId("enlarge").onclick = () => this.enlarge();
    for (const button of byId("formats").children) button.onclick = () => this.#download(button.value);
    byId("copy-command").onclick = async () => {
      await navigator.clipboard.writeText(byId("command").textContent);
      toast("Copied the command.");
    };
    byId("command").textContent = `${session.about.command} -o results.xlsx`;
  }

  get isLarge() {
    return byId("enlarge").ariaPressed === "true";
  }

  enlarge(isLarge = !this.isLarge) {
    byId("enlarge").ariaPressed = isLarge;
  }

  show(open) {
    this.#open = open;
    this.#mark();
    return this.#update();
  }

  #update = coalesced(async () => {
    const [{ state, names, hueOf }, { selection, filter }] = [this.session, this.scope];
    const [before, columns] = [this.#shown, JSON.stringify([state.rule, names])];
    const now = (this.#shown = {
      columns,
      rows: `${columns} ${selection} ${state.counted}`,
      open: this.#open,
      selection,
    });
    if (before.rows === now.rows && before.open === now.open) return;
    const { count, first } = await get("rows/count", { selection, number: now.open });
    if (before.columns !== columns) this.#lengths = ["Source", ...names].map((name) => name.length + 2);
    byId("results").classList.toggle("empty", !state.fields.some((field) => field.code));
    byId("row-count").textContent = counted(count, "row");
    byId("filtered").hidden = !filter;
    const heading = (name) =>
      element("span", { role: "columnheader" }, element("span.field", { hue: hueOf(name) }, name));
    redraw(byId("columns"), names, () => [
      element("span", { role: "columnheader" }, "Source"),
      names.map(heading),
    ]);
    if (before.rows !== now.rows) await this.#scroller.show(count);
    const sight = byId("table").getBoundingClientRect();
    const isInSight = (row) =>
      row.ariaCurrent === "true" &&
      row.getBoundingClientRect().top > sight.top &&
      row.getBoundingClientRect().bottom < sight.bottom;
    const hasMoved = before.open !== now.open || before.selection !== selection;
    if (hasMoved && !this.#scroller.rows.some(isInSight)) await this.#scroller.reveal(first, "start");
  });

  #mark() {
    for (const row of this.#scroller.rows) row.ariaCurrent = Number(row.dataset.number) === this.#open;
  }

  async #load(first, count) {
    const { names } = this.session;
    const rows = await get("rows", { selection: this.scope.selection, first, count });
    for (const { name, cells } of rows)
      this.#lengths = this.#lengths.map((length, at) => Math.max(length, [name, ...cells][at]?.length ?? 0));
    const width = (length, at) => {
      const size = Math.min(length, at ? WIDEST : WIDEST / 2) + 6;
      return `minmax(${Math.min(size, NARROWEST)}ch, ${size}ch)`;
    };
    byId("table").style.setProperty("--columns", this.#lengths.map(width).join(" "));
    return rows.map(({ number, name, cells, error }) => {
      const cell = (value, field) =>
        element(
          value ? "span" : error ? "span.failed" : "span.none",
          { role: "cell", title: value || error || "", onclick: () => this.onOpen(number, { field, value }) },
          element("bdi", {}, value || error || "–"),
        );
      const source = element(
        "span",
        { role: "rowheader", onclick: () => this.onOpen(number) },
        drawName(name),
      );
      return element(
        "div",
        { role: "row", "data-number": number },
        source,
        names.map((field, at) => cell(cells[at], field)),
      );
    });
  }

  /** Fetched first, so that a refusal is shown and not saved as the file. */
  async #download(file) {
    byId("downloads").hidePopover();
    if (this.session.state.activity !== "idle")
      toast("The download starts when the rule has read all documents.");
    const response = await call(`downloads/${file}`, { selection: this.scope.selection });
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: file }).click();
    URL.revokeObjectURL(href);
    if (file.startsWith("results")) byId("command").textContent = `${this.session.about.command} -o ${file}`;
  }
}
