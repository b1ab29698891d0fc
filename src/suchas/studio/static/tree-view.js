// HTML or XML, drawn from the tree that the learner sees. `nodes` are in document order: a text is
// `[parent, text]` and an element `[parent, tag, attributes]`. A point is a node's number, and how many of its
// characters other than white space come first.

// What Python does not count as white space.
const INK = /[^\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/gu;
const FIRST_NODES = 6000;

const ink = (text) => text.match(INK)?.length ?? 0;

export class TreeView {
  #drawn = [];
  #numbers = new Map();

  /**
   * A `drawing` has a `root`, the `scroller` around it, `draw(number, drawn)`, which gives what it made of a
   * node, and `attributeOf(element, name)`, the text of an attribute if it shows that.
   */
  constructor(nodes, drawing, onGrowth) {
    Object.assign(this, { nodes, drawing });
    this.reach(0);
    Object.assign(this, { root: drawing.root, onGrowth });
  }

  /** Laying out megabytes takes seconds, so nodes are drawn as they are reached. Doubling keeps that rare. */
  reach(wanted) {
    if (wanted < this.#drawn.length) return;
    const end = Math.min(Math.max(FIRST_NODES, 2 * wanted), this.nodes.length);
    for (let number = this.#drawn.length; number < end; number++) {
      this.#drawn.push(this.drawing.draw(number, this.#drawn));
      this.#numbers.set(this.#drawn[number], number);
    }
    this.onGrowth?.();
  }

  /** Takes all the nodes, of which it had the first. */
  extend(nodes) {
    for (let number = this.nodes.length; number < nodes.length; number++) this.nodes.push(nodes[number]);
    if (this.isShown) this.fill();
  }

  get isShown() {
    return this.root.isConnected && this.root.ownerDocument.defaultView !== null;
  }

  /** Keeps a screen or two in hand below what is in sight. */
  fill() {
    const { scroller } = this.drawing;
    const isShort = () => scroller.scrollHeight - scroller.scrollTop < 3 * scroller.clientHeight;
    while (this.#drawn.length < this.nodes.length && isShort()) this.reach(this.#drawn.length);
  }

  /** An attribute that is not drawn is shown by its element. */
  rangeOf({ start, end, attribute }) {
    let [first, last] = [this.#drawn[start[0]], this.#drawn[end[0]]];
    if (!first || !last) return null;
    const range = first.ownerDocument.createRange();
    const text = attribute && this.drawing.attributeOf(first, attribute);
    if (attribute && !text) {
      range.selectNode(first);
      return range;
    }
    if (text) first = last = text;
    range.setStart(first, inkAt(first.data, start[1])[0]);
    range.setEnd(last, inkAt(last.data, end[1] - 1)[1]);
    return range;
  }

  /** A click is an empty range, and gives an empty extent in what was clicked. */
  extentOf(range) {
    const attribute = range.startContainer.parentElement?.closest(".attribute[data-suchas]");
    const name = attribute?.dataset.suchas ?? null;
    let around = range.startContainer;
    while (around && !this.#numbers.has(around)) around = around.parentNode;
    const clicked = [this.#numbers.get(around), 0];
    if (range.collapsed) return around && { start: clicked, end: clicked, attribute: name };
    const texts = attribute ? [this.drawing.attributeOf(around, name)] : this.#drawn;
    const parts = texts.flatMap((text) => {
      if (text?.nodeType !== Node.TEXT_NODE || !range.intersectsNode(text)) return [];
      const from = text === range.startContainer ? ink(text.data.slice(0, range.startOffset)) : 0;
      const to = ink(text === range.endContainer ? text.data.slice(0, range.endOffset) : text.data);
      return from < to ? [{ number: this.#numbers.get(text) ?? clicked[0], from, to }] : [];
    });
    const [first, last] = [parts[0], parts.at(-1)];
    return first && { start: [first.number, first.from], end: [last.number, last.to], attribute: name };
  }

  /** The extents of a global regex's matches: in what a reader sees, then in attributes, then in scripts. */
  *find(pattern) {
    const { nodes } = this;
    const texts = [...nodes.keys()].filter((number) => !nodes[number][2]);
    const isCode = (number) => ["script", "style", "noscript"].includes(nodes[nodes[number][0]][1]);
    const pieces = (numbers) => numbers.map((number) => [number, nodes[number][1]]);
    yield* matchesIn(pieces(texts.filter((number) => !isCode(number))), pattern, null);
    for (const [number, [, , attributes]] of nodes.entries()) {
      for (const name in attributes)
        if (attributes[name].search(pattern) >= 0)
          yield* matchesIn([[number, attributes[name]]], pattern, name);
    }
    for (const piece of pieces(texts.filter(isCode))) yield* matchesIn([piece], pattern, null);
  }
}

/** Where in a text its character of this rank starts and ends, white space not counted. */
function inkAt(text, rank) {
  for (const found of text.matchAll(INK))
    if (rank-- === 0) return [found.index, found.index + found[0].length];
  return [text.length, text.length];
}

/** A match may run over several of the pieces, each of which is a node's number and its text. */
function* matchesIn(pieces, pattern, attribute) {
  let [at, passed] = [0, 0];
  const pointAt = (offset, isEnd) => {
    while (passed + pieces[at][1].length < offset + (isEnd ? 0 : 1)) passed += pieces[at++][1].length;
    return [pieces[at][0], ink(pieces[at][1].slice(0, offset - passed))];
  };
  const joined = pieces.map(([, text]) => text).join("");
  for (const found of joined.matchAll(pattern))
    yield {
      start: pointAt(found.index, false),
      end: pointAt(found.index + found[0].length, true),
      attribute,
    };
}
