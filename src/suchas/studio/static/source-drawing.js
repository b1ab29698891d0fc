// A tree as indented tags: the view of XML, and of what a rendered page hides.

import { element, shortened } from "./dom.js";

const LONGEST_ATTRIBUTE = 2000;

/** A `TreeView`'s drawing. */
export function sourceDrawing(stage, nodes) {
  const root = element("div.source");
  const bodies = [];
  const isBranch = (number) => {
    for (let next = number + 1; nodes[next]?.[0] === number; next++) if (nodes[next][2]) return true;
    return false;
  };
  const draw = (number) => {
    const [parent, content, attributes] = nodes[number];
    const holder = bodies[parent] ?? root;
    if (attributes) {
      bodies[number] = element(isBranch(number) ? "div.children" : "bdi.value");
      const closing = element("span.markup", {}, `</${content}>`);
      return holder.appendChild(
        element("div.node", {}, opening(content, attributes), bodies[number], closing),
      );
    }
    if (!content.trim()) return null;
    const text = new Text(content);
    holder.append(isBranch(parent) ? element("div", {}, element("bdi.value", {}, text)) : text);
    return text;
  };
  const attributeOf = (drawn, name) =>
    [...drawn.firstChild.children].find((one) => one.dataset.suchas === name)?.lastElementChild.firstChild;
  stage.replaceChildren(root);
  return { root, scroller: stage, draw, attributeOf };
}

function opening(tag, attributes) {
  const drawAttribute = ([name, value]) =>
    element(
      "span.attribute",
      { "data-suchas": name },
      ` ${name}="`,
      element("bdi.value", {}, new Text(shortened(value, LONGEST_ATTRIBUTE))),
      '"',
    );
  return element("span.markup", {}, `<${tag}`, Object.entries(attributes).map(drawAttribute), ">");
}
