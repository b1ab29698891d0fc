// A list of any length. Only the blocks of rows near the screen are drawn; the others are empty boxes.

import { element } from "./dom.js";
import { coalesced } from "./turns.js";

const BLOCK = 40;
const MARGIN = 600;
// Browsers lay out nothing taller.
const TALLEST = 16_000_000;

export class Scroller {
  #body = element("div.blocks");
  #count = 0;
  /** For each block that is drawn, the `#edition` that it shows. */
  #drawn = new Map();
  #edition = 0;
  #held = null;
  #fill = coalesced(() => this.#fillNear());

  /** `load(first, count)` gives rows as elements, which are about `rowHeight` tall. */
  constructor(root, rowHeight, load, onDrawn = () => {}) {
    Object.assign(this, { root, rowHeight, load, onDrawn });
    root.append(this.#body);
    root.addEventListener("scroll", this.#fill);
    new ResizeObserver(this.#fill).observe(root);
  }

  get rows() {
    return [...this.#drawn.keys()].flatMap((block) => [...block.children]);
  }

  /** Draws the rows afresh, and stays where it is. */
  show(count) {
    const blocks = this.#body.children;
    const wanted = Math.ceil(count / BLOCK);
    const height = `${Math.min(BLOCK * this.rowHeight, TALLEST / wanted)}px`;
    for (const block of [...blocks].slice(wanted)) block.remove();
    for (let at = blocks.length; at < wanted; at++)
      this.#body.appendChild(element("div")).style.height = height;
    this.#count = count;
    this.#edition++;
    return this.#fill();
  }

  /** Brings a row into sight, at an `edge` if one is named, and gives it. */
  async reveal(index, edge) {
    const block = (this.#held = this.#body.children[Math.floor(index / BLOCK)]);
    if (!block) return null;
    const isFar = !this.#drawn.has(block);
    if (isFar) this.root.scrollTop = block.offsetTop;
    if (this.#drawn.get(block) !== this.#edition) await this.#fill();
    const row = block.children[index % BLOCK];
    row?.scrollIntoView({ block: edge ?? (isFar ? "center" : "nearest") });
    return row;
  }

  async #fillNear() {
    for (;;) {
      const [near, edition] = [this.#near(), this.#edition];
      for (const block of this.#drawn.keys()) if (!near.includes(block)) this.#empty(block);
      const block = near.find((one) => this.#drawn.get(one) !== edition);
      if (!block) return;
      const first = BLOCK * Array.prototype.indexOf.call(this.#body.children, block);
      const rows = await this.load(first, Math.min(BLOCK, this.#count - first));
      block.replaceChildren(...rows);
      block.style.height = "";
      this.#drawn.set(block, edition);
      this.onDrawn();
    }
  }

  #empty(block) {
    block.style.height = `${block.offsetHeight}px`;
    block.replaceChildren();
    this.#drawn.delete(block);
  }

  #near() {
    const { scrollTop, clientHeight } = this.root;
    const blocks = this.#body.children;
    let [low, high] = [0, blocks.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (blocks[middle].offsetTop <= scrollTop - MARGIN) low = middle;
      else high = middle;
    }
    const near = this.#held?.isConnected ? [this.#held] : [];
    // Out of sight, every block is at the top.
    for (let at = low; clientHeight && blocks[at]?.offsetTop < scrollTop + clientHeight + MARGIN; at++)
      near.push(blocks[at]);
    return near;
  }
}
