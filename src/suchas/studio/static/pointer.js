// What the mouse does on the stage: selecting a value, and accepting or rejecting the one under it.

import { byId, element, float } from "./dom.js";
import { boxOf } from "./highlights.js";
import { verdictButtons } from "./marks.js";

const LINGER_MS = 250;
const DRAG_PIXELS = 3;

export class Pointer {
  #lingering;
  #hovered = null;

  /** `onPress` is given the sheet that was clicked, and the mark there if any. */
  constructor(desk, naming, onPress) {
    Object.assign(this, { desk, naming, onPress });
    byId("verdict").onmouseenter = () => clearTimeout(this.#lingering);
    byId("verdict").onmouseleave = byId("verdict").onclick = () => this.hide();
    this.listen(byId("stage"));
  }

  listen(surface) {
    surface.addEventListener("mousemove", (event) => this.#hover(event));
    surface.addEventListener("scroll", () => this.hide());
    surface.addEventListener("mousedown", (press) => {
      this.naming.close();
      const sheet = press.button === 0 && this.desk.stage.sheetAt(press.target);
      // A drag may end outside the document.
      if (sheet)
        press.view.addEventListener("mouseup", (up) => this.#release(sheet, press, up), { once: true });
    });
  }

  hide() {
    this.#hovered = null;
    byId("verdict").hidden = true;
  }

  #release(sheet, press, release) {
    const range = rangeMeantBy(press, release);
    const extent = sheet.view?.extentOf(range);
    this.onPress(sheet, range.collapsed && markUnder(sheet, release));
    if (!extent) return;
    this.hide();
    this.naming.open(sheet, extent, range);
  }

  #hover(event) {
    const sheet = !event.buttons && byId("naming").hidden && this.desk.stage.sheetAt(event.target);
    const mark = sheet && markUnder(sheet, event);
    clearTimeout(this.#lingering);
    if (!mark) this.#lingering = setTimeout(() => this.hide(), LINGER_MS);
    if (!mark || mark === this.#hovered) return;
    this.#hovered = mark;
    const field = element("span.field", { hue: this.desk.session.hueOf(mark.field) }, mark.field);
    byId("verdict").replaceChildren(field, ...verdictButtons(this.desk, sheet, mark));
    float(byId("verdict"), boxOf(mark.range), 1);
  }
}

function markUnder(sheet, { view, clientX: x, clientY: y }) {
  const node = view.document.caretPositionFromPoint(x, y)?.offsetNode;
  const holds = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return (
    node &&
    sheet.marks.find(({ range }) => range?.intersectsNode(node) && [...range.getClientRects()].some(holds))
  );
}

/** The selection after a drag or a double click, or else an empty range in what was clicked. */
function rangeMeantBy(press, { view, target, clientX, clientY, detail }) {
  const selection = view.getSelection();
  const isDrag = Math.hypot(clientX - press.clientX, clientY - press.clientY) > DRAG_PIXELS;
  if (!selection.isCollapsed && (isDrag || detail > 1 || press.shiftKey))
    return selection.getRangeAt(0).cloneRange();
  const caret = view.document.caretPositionFromPoint(clientX, clientY);
  const range = view.document.createRange();
  const isInText = caret?.offsetNode.parentNode === target && caret.offsetNode.nodeType === Node.TEXT_NODE;
  range.setStart(...(isInText ? [caret.offsetNode, caret.offset] : [target, 0]));
  return range;
}
