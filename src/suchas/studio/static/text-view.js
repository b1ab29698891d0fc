// A plain text. Like every view, it has a `root`, and turns the server's extents into ranges and back.
// The server counts code points and the browser UTF-16 units; both keep CR.

import { element } from "./dom.js";

// Only the blocks in sight are laid out, which keeps a text of megabytes quick.
const BLOCK = /[^]{1,4000}(?:\n|$)|[^]{1,4000}/gu;
const BEYOND_ONE_UNIT = /[\u{10000}-\u{10ffff}]/gu;

export class TextView {
  root = element("div.text");

  /** If it `takesClicks`, as JSON does, an empty selection means the value that it is in. */
  constructor(text, takesClicks = false) {
    Object.assign(this, { text, takesClicks });
    this.wide = Array.from(text.matchAll(BEYOND_ONE_UNIT), (found) => found.index);
    this.blocks = (text.match(BLOCK) ?? []).map((block) => new Text(block));
    for (const block of this.blocks) this.root.append(element("div", {}, block));
    this.root.classList.toggle("long", this.blocks.length > 4);
  }

  rangeOf({ start, end }) {
    const range = new Range();
    range.setStart(...this.#boundary(start[1]));
    range.setEnd(...this.#boundary(end[1]));
    return range;
  }

  /** The part of a selection that lies in this text, or null if that is blank. */
  extentOf(range) {
    const start = this.#unitsBefore(range.startContainer, range.startOffset);
    const end = this.#unitsBefore(range.endContainer, range.endOffset);
    return this.takesClicks || this.text.slice(start, end).trim() ? this.#extent(start, end) : null;
  }

  /** The extents of a global regex's matches. */
  *find(pattern) {
    for (const found of this.text.matchAll(pattern))
      yield this.#extent(found.index, found.index + found[0].length);
  }

  #extent(...units) {
    const [start, end] = units.map((at) => [0, at - this.#countWide((unit) => unit < at)]);
    return { start, end, attribute: null };
  }

  #boundary(point) {
    let rest = point + this.#countWide((unit, earlier) => unit - earlier < point);
    for (const block of this.blocks) {
      if (rest <= block.length) return [block, rest];
      rest -= block.length;
    }
    return [this.root, this.blocks.length];
  }

  #unitsBefore(node, offset) {
    const before = new Range();
    before.setStart(this.root, 0);
    before.setEnd(node, offset);
    return this.root.contains(node) || before.collapsed ? before.toString().length : this.text.length;
  }

  /** How many two-unit characters pass a test that holds for the first few only. */
  #countWide(isBefore) {
    let [low, high] = [0, this.wide.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(this.wide[middle], middle)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
