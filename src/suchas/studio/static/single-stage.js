// One document at a time: a text, a page, or a tree.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { isMostlyHidden, pageDrawing } from "./page-drawing.js";
import { Sheet } from "./sheet.js";
import { sourceDrawing } from "./source-drawing.js";
import { TextView } from "./text-view.js";
import { TreeView } from "./tree-view.js";

const PAINT_MS = 300;
const stage = byId("stage");

export class SingleStage {
  sheets = [];
  /** How HTML is shown: "page", "plain" or "source", or null until the first page has decided it. */
  look = null;

  /** `onFrame` is given each frame's document, whose events do not reach the studio's own. */
  constructor(format, onDrawn, onFrame) {
    Object.assign(this, { format, onDrawn, onFrame });
    stage.onscroll = () => this.sheets[0]?.view?.fill?.();
  }

  sheetAt(node) {
    return this.sheets.find((sheet) => sheet.view?.root.contains(node));
  }

  rescope() {}

  async open(number) {
    const given = await get(`documents/${number}`);
    this.sheets = [];
    stage.scrollTop = 0;
    const view = given.nodes
      ? await this.#treeView(given.nodes)
      : !given.problem && new TextView(given.text, this.format === "json");
    if (given.nodes) view.fill();
    else stage.replaceChildren(view ? view.root : element("p.warning", {}, given.problem));
    if (given.has_more) view.loaded = loadRest(number, view);
    this.sheets = [new Sheet(given, view || null)];
    return this.sheets[0];
  }

  decorate() {
    for (const button of byId("looks").children) button.ariaPressed = button.value === this.look;
  }

  async #treeView(nodes) {
    if (this.format !== "html" || this.look === "source")
      return new TreeView(nodes, sourceDrawing(stage, nodes), this.onDrawn);
    const view = new TreeView(nodes, await pageDrawing(stage, nodes, this.look !== "plain"), this.onDrawn);
    this.onFrame(view.root.ownerDocument);
    view.root.ownerDocument.addEventListener("scroll", () => view.fill());
    if (this.look) return view;
    this.look = isMostlyHidden(view.root) ? "plain" : "page";
    return this.look === "page" ? view : this.#treeView(nodes);
  }
}

/** Only once the first screen is painted, since it keeps both the server and the browser busy. */
async function loadRest(number, view) {
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, PAINT_MS)));
  if (view.isShown) view.extend((await get(`documents/${number}/nodes`)).nodes);
}
